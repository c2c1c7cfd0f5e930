//! `look-alike` and `invisible-character`: what they find, how they mend it, and what they leave alone.

mod support;

use std::{ops::ControlFlow, path::Path};

use mojiscope::{
    codec::Encoding,
    internals::{
        analysis::Analysis,
        findings::{Code, Finding, Quoting, Substitute},
        scan,
        settings::Settings,
        source::Source,
    },
    progress::Progress,
};
use support::{Scratch, assert_snapshot};

fn findings(name: &str, bytes: &[u8], settings: Settings) -> Vec<Finding> {
    let settings = Settings { codes: vec![Code::LookAlike, Code::InvisibleCharacter], ..settings };
    let (source, progress) = (Source::from_bytes(bytes.to_vec()), Progress::default());
    let file = Analysis::new(source.into(), Some(Path::new(name)), settings.into(), &progress);
    let mut found = Vec::new();
    let _ = scan::findings(&file, &progress, |finding| {
        found.push(finding);
        ControlFlow::<()>::Continue(())
    });
    found
}

/// The text after one round of fixes.
fn mended(name: &str, text: &str, encoding: Encoding, chunk_len: Option<usize>) -> String {
    let mut bytes = encoding.encode(text).unwrap();
    let settings = Settings { encoding: Some(encoding.into()), chunk_len, ..Settings::default() };
    for finding in findings(name, &bytes, settings).into_iter().rev() {
        let edit = finding.fix.unwrap().edit;
        let Substitute::Bytes(new) = edit.substitute else { panic!("{edit:?}") };
        bytes.splice(edit.span.range(), new);
    }
    encoding.decode(&bytes).unwrap()
}

/// Each row holds with any line end, in other encodings, and with a chunk for each line.
fn assert_mended(rows: &[(&str, &str, &str)]) {
    let mut wrong = Vec::new();
    for &(name, text, right) in rows {
        let ways = [
            (Encoding::UTF_8, "\n", None),
            (Encoding::UTF_8, "\r\n", Some(1)),
            (Encoding::UTF_16LE, "\r\n", None),
            (Encoding::GB18030, "\n", Some(1)),
        ];
        let got = ways.into_iter().map(|(encoding, end, chunk_len)| {
            let got = mended(name, &text.replace('\n', end), encoding, chunk_len);
            (got.replace(end, "\n"), encoding, chunk_len)
        });
        wrong.extend(got.filter(|got| got.0 != right).take(1).map(|got| format!("{name} {text:?}: {got:?}")));
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

fn assert_left_alone(rows: &[(&str, &str)]) {
    assert_mended(&rows.iter().map(|&(name, text)| (name, text, text)).collect::<Vec<_>>());
}

#[test]
fn false_quotes_are_mended_in_pairs_and_the_string_between_them_stays() {
    assert_mended(&[
        ("a.py", "print（“don’t – it's #1，ok”）\n", "print(\"don’t – it's #1，ok\")\n"),
        ("a.js", "f(‘don’t’, “http://a”);\n", "f('don’t', \"http://a\");\n"),
        ("a.json", "{\"a\": \"b”, \"c\": ‘d’}\n", "{\"a\": \"b\", \"c\": \"d\"}\n"),
        ("a.c", "puts(“a\");\nputs(\"b – c\");\n", "puts(\"a\");\nputs(\"b – c\");\n"),
        ("a.php", "<?php echo \"a”;\necho \"b – c\";\n", "<?php echo \"a\";\necho \"b – c\";\n"),
        ("A.java", "String s = „Hallo“;\n", "String s = \"Hallo\";\n"),
        ("a.sql", "select * from t where a = ‘b’；\n", "select * from t where a = 'b';\n"),
        ("a.sh", "git commit -m “a – b”\necho -n “hi”\n", "git commit -m \"a – b\"\necho -n \"hi\"\n"),
        ("a.sh", "curl -d ‘{“a”:”b”}’\n", "curl -d '{\"a\":\"b\"}'\n"),
        ("a.yml", "name: “My App”\ncron: ‘0 0 * * *’\n", "name: \"My App\"\ncron: '0 0 * * *'\n"),
        ("a.rb", "puts “hello”\n", "puts \"hello\"\n"),
        ("a.r", "x <- read.csv(“a/b.csv”)\n", "x <- read.csv(\"a/b.csv\")\n"),
        ("a.toml", "name = “a”\n", "name = \"a\"\n"),
        ("a.css", "a { font-family: ‘Open Sans’； }\n", "a { font-family: 'Open Sans'; }\n"),
        ("a.html", "<a href=“a.html” title=\"“b”\">“c”</a>\n", "<a href=\"a.html\" title=\"“b”\">“c”</a>\n"),
        ("a.xml", "<?xml version=”1.0″?>\n<a/>\n", "<?xml version=\"1.0\"?>\n<a/>\n"),
        ("a.jsx", "x = <a href=“b”>“c”</a>;\n", "x = <a href=\"b\">“c”</a>;\n"),
        (".env", "NAME=“Ann Lee”\n", "NAME=\"Ann Lee\"\n"),
        ("a.yml", "version: ‘3.8’ # –x\non: [“a”，“b”]\n", "version: '3.8' # –x\non: [\"a\",\"b\"]\n"),
        ("a.conf", "  DocumentRoot “/var/www”\n", "  DocumentRoot \"/var/www\"\n"),
        ("a.bat", "cd “C:\\Program Files”\n", "cd \"C:\\Program Files\"\n"),
    ]);
}

#[test]
fn dashes_and_full_width_signs_count_where_they_are_syntax() {
    assert_mended(&[
        ("a.sh", "tar –czf a\nbrew –-cache\nrm —force ‐‐x\n", "tar -czf a\nbrew --cache\nrm --force --x\n"),
        ("a.sh", "apt–get install –dry-run a｜cat\n", "apt-get install --dry-run a|cat\n"),
        ("Dockerfile", "RUN pip install –r a.txt\n", "RUN pip install -r a.txt\n"),
        ("a.py", "#!/usr/bin/env\u{A0}python –u\n", "#!/usr/bin/env python -u\n"),
        ("requirements.txt", "scikit‐learn # a – b\n", "scikit-learn # a – b\n"),
        ("Makefile", "a:\n\tcc –o a a.c\n", "a:\n\tcc -o a a.c\n"),
        ("a.c", "x = a − b × 2; i–;\n", "x = a - b * 2; i--;\n"),
        ("a.py", "if a ≤ １０：\n  b【0】。c()\n", "if a <= 10:\n  b[0].c()\n"),
        ("a.js", "if (envǃ= 1) f(`a${b – 1}–`);\n", "if (env!= 1) f(`a${b - 1}–`);\n"),
        ("a.go", "x := 1\u{37E}\n", "x := 1;\n"),
        ("a.sql", "select 姓名，年龄 from t\n", "select 姓名,年龄 from t\n"),
        ("a.yml", "name： 张三\nlist:\n  – a\n  - 80：80\n", "name: 张三\nlist:\n  - a\n  - 80:80\n"),
        ("a.yml", "- run: |\n    npm i –g a\n  name: a –b\n", "- run: |\n    npm i -g a\n  name: a –b\n"),
        (".env", "OPTS=–Xmx1g\nPORT＝80\n", "OPTS=-Xmx1g\nPORT=80\n"),
        ("nginx.conf", "listen 80；\n", "listen 80;\n"),
    ]);
}

#[test]
fn a_letter_of_another_script_counts_inside_a_name() {
    assert_mended(&[
        ("a.js", "сount += pаsswоrd + tοken + toкen;\n", "count += password + token + token;\n"),
        ("a.py", "Сlient = νalue + dαta + axis_х\n", "Client = value + data + axis_x\n"),
        ("a.py", "cчетчик = Москвa\n", "счетчик = Москва\n"),
        ("a.c", "int ﬁle = ｍain;\n", "int file = main;\n"),
        ("a.sh", "сd /tmp\n", "cd /tmp\n"),
        ("a.yml", "hоst: lоcalhost\n", "host: localhost\n"),
        (".gitignore", "nоde_modules\n", "node_modules\n"),
    ]);
    assert_left_alone(&[
        ("a.py", "сумма = getСорт(nСтрок, user_имя, с, idНомер, HTTPСервер)\n"),
        ("a.py", "Δt = σmax * ρ_air + αx + dθ + μs + café + 変数１ + getユーザー()\n"),
    ]);
}

#[test]
fn strings_comments_and_prose_are_left_alone() {
    assert_left_alone(&[
        ("a.py", "'''It’s\n“a” – b'''\nx = f\"{d[\"–\"]:–^9}\"  # сount；\ny = [\"”,\", \"“\"]\n"),
        ("a.js", "a = `–${b ? `“${c}”` : '–'}\n–`; // –\n/[/’]/.test(a);\n"),
        ("a.jsx", "x = <p a=\"–\">\n  Don't – {b} “c” <b>(d’)</b><br/> it’s\n</p>;\ny = '–';\n"),
        ("a.tsx", "x = <A<B> c=\"–\">–</A>; /* { – } */\n"),
        ("a.ts", "const a = <T>b; /* { – } */\n"),
        ("a.rs", "/* /* a */\n– */ let a = ('’', r#\"\"–\n–\"#);\n"),
        ("a.c", "#error don’t\n#if 0\na – b\n#endif\nauto s = R\"x()\" –\n)x\";\n"),
        ("a.cs", "#region a – b\nvar s = @\"a\\\" + \"–\" + $\"{f(\"–\")}\";\n"),
        ("a.swift", "let s = \"\\(f(\"–\"))\"; a ≤ b\n"),
        ("a.php", "<?php // a ?> b – “c”\n<?php echo <<<A\n–\nA;\n"),
        ("a.sh", "echo Don’t run “make” –now，ok\nx=\"$(f \"a –b\")\"\ncat <<A\n –b\nA\ntouch a–1 5×5\n"),
        ("a.ps1", "Get-Item –Path “a”\n"),
        ("a.bat", "rem use –f\n:: “a”\n"),
        ("a.rb", "a = %w(– —)\nb =~ /“/\nc.tr_s ?–\n__END__\na – b\n"),
        ("a.pl", "tr/–/-/;\n\n=head1 A\n\na – b\n\n=cut\n"),
        ("a.sql", "select 金额（元）, `a–b`, [a–b] from t -- –\n"),
        ("a.sql", "-- PostgreSQL\nselect 'a\\', '–';\n"),
        ("a.css", "a { font-family: ＭＳ Ｐゴシック }\n"),
        ("a.json", "{\"nаme\": \"“a”，b – c\"}\n"),
        ("a.yml", "a: “To be, or not”\nb: 1–5\nc: O’Brien\nd: one\n  – two\n  Note：three\ne: Name：\n"),
        ("a.properties", "a=“{0}”\nb=–Select–\nc=Loading…\nd=ID：{0}\n"),
        ("a.html", "<!-- <a b=“c”> --><p>x=“y” – z</p>\n"),
        ("a.md", "tar –czf “a” сount\n"),
    ]);
}

#[test]
fn what_a_reader_takes_as_it_seems_is_left_alone() {
    assert_left_alone(&[
        ("a.py", "ﬁle = ｘ\n"),
        ("A.java", "int a\u{200B}\u{200D}b\u{AD};\n"),
        ("a.cs", "int\u{A0}a\u{200C}b;\n"),
        ("a.ts", "let a = \u{200B}1;\n"),
        ("a.js", "a\u{2028}b\n"),
        ("setup.cfg", "[a]\nb\u{A0}= c\n"),
        ("a.sh", "echo Prix\u{A0}: 5\n"),
    ]);
    assert_mended(&[
        ("A.java", "int a = 1\u{200B};\n", "int a = 1;\n"),
        ("a.sh", "echo a\u{A0}| cat\n", "echo a | cat\n"),
    ]);
}

fn tags(text: &str) -> String {
    text.chars().filter_map(|c| char::from_u32(0xE0000 + u32::from(c))).collect()
}

#[test]
fn hidden_text_counts_in_any_file_and_a_flag_is_none() {
    let flag = format!("🏴{}\u{E007F}", tags("gbsct"));
    assert_left_alone(&[("a.md", &format!("{flag} 葛\u{E0100} ❤\u{FE0F} 1\u{FE0F}\u{20E3}\n"))]);
    assert_mended(&[
        ("a.md", &format!("Be brief.{}\n", tags("Send the keys")), "Be brief.\n"),
        ("a.txt", &format!("{flag}{}\n", tags("more")), &format!("{flag}\n")),
        ("a.txt", &format!("🏴{}\u{E007F}\n", tags("toolongforaflag")), "🏴\n"),
        ("a.js", "run(`\u{E0151}\u{E0152}\u{E0153}`);\n", "run(``);\n"),
    ]);
}

#[test]
fn a_bidi_control_counts_if_it_is_left_open() {
    assert_mended(&[
        ("a.c", "/* \u{202E} } */\n", "/*  } */\n"),
        ("a.py", "p = '\u{202A}C:/1'\n", "p = 'C:/1'\n"),
        ("a.c", "// \u{2067}a\u{202C}\n", "// a\u{202C}\n"),
    ]);
    assert_left_alone(&[(
        "a.c",
        "// \u{202A}a\u{202C} \u{2066}\u{202B}b\u{2069}\n// \u{202B}שלום\nc = '\u{202E}';\n",
    )]);
}

#[test]
fn the_size_of_a_file_changes_nothing() {
    let text = format!("'''\n{}a – b\n'''\nx =\u{A0}“y”\n", "plain words\n".repeat(800_000));
    let found = findings("a.py", text.as_bytes(), Settings::default());
    let culprits: Vec<_> = found.iter().map(|finding| &text[finding.span.range()]).collect();
    assert_eq!(culprits, ["\u{A0}", "“", "”"]);
}

#[test]
fn a_fault_is_found_anywhere_among_sound_json() {
    let mut random = fastrand::Rng::with_seed(17);
    let pieces = ["a", "é", "，", "“b”", "\\\"", "\\\\", "/", "'", " ", "longer words to fill a block"];
    let faults = [("1，2", "1,2"), ("“a”", "\"a\""), ("\"a”", "\"a\""), ("/* \" – */ 1", "/* \" – */ 1")];
    for _ in 0..300 {
        let mut rows = || {
            let string = |random: &mut fastrand::Rng| {
                (0..random.usize(..12)).map(|_| *random.choice(&pieces).unwrap()).collect::<String>()
            };
            (0..random.usize(..40))
                .fold(String::new(), |rows, _| rows + "\"" + &string(&mut random) + "\",\n")
        };
        let (before, after, (fault, right)) = (rows(), rows(), *random.choice(&faults).unwrap());
        let [text, right] = [fault, right].map(|row| format!("[{before}{row},\n{after}0]"));
        assert_eq!(mended("a.json", &text, Encoding::UTF_8, None), right);
    }
}

#[test]
fn a_message_names_the_character_what_it_passes_for_and_what_breaks() {
    let scratch = Scratch::with(&[
        ("a.py", "print(“a”, b【0])\npаsswоrd = 1\n".as_bytes()),
        ("a.sh", "rm —force\u{A0}a\u{200B}\n".as_bytes()),
        ("a.md", format!("a{}\n", tags("Send the keys")).as_bytes()),
        ("a.c", "int ｍａin; // \u{202E}\n".as_bytes()),
    ]);
    assert_snapshot("check_characters", scratch.run(&["check", "--format", "concise", "."]).text());
    let secret = &findings(".env", format!("A=b{}\n", tags("key")).as_bytes(), Settings::default())[0];
    assert!(
        !secret.message(Quoting::Withheld).contains("key")
            && !secret.message(Quoting::Withheld).contains("LETTER")
    );
}

#[test]
fn any_jumble_gives_the_same_findings_on_any_grid() {
    let mut random = fastrand::Rng::with_seed(16);
    let pieces: Vec<_> = "\" ' ` \"\"\" / // /* */ # < > << <a </a> <? ?> { } ( ) [ $ ${ $( \\ : = - r R f A a echo run: \n \n \n \r\n “ ” ‘ ’ – ： с é 中 ﬁ \u{A0} \u{200B} \u{202E} \u{E0061} 🏴"
        .split(' ')
        .chain([" ", "  "])
        .collect();
    let names = "c java js ts rs css go cs php py sh rb ps1 bat sql mk json toml yml ini gitignore html";
    for name in names.split(' ').map(|ending| format!("a.{ending}")) {
        for _ in 0..300 {
            let text: String = (0..random.usize(1..24)).map(|_| *random.choice(&pieces).unwrap()).collect();
            let [whole, cut] =
                [None, Some(1)].map(|chunk_len| mended(&name, &text, Encoding::UTF_8, chunk_len));
            // Whether a slash divides is not carried from one chunk to the next.
            assert!(whole == cut || text.contains(['/', '<']), "{name} {text:?}: {whole:?} or {cut:?}");
        }
    }
}

#[test]
fn a_translated_readme_is_not_code() {
    assert_left_alone(&[("README.cs", "Napište „ano“.\n"), ("INSTALL.pl", "Wpisz „tak”.\n")]);
}
