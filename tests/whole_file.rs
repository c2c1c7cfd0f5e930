//! A file is learnt before its lines are judged, and its findings depend on nothing but the file.

use std::fmt::Write;

use mojiscope::{
    codec::Encoding,
    detect::Hints,
    recover::{Finder, Flaw, Garbling, Run},
};

const HUNGARIAN: &str = "Holnap előbb kell felkelnünk.\nAz idő gyönyörű volt a hétvégén.\nKi ő?\n\
    A hűtőben még van egy kis tej.\nElőször a szőnyeget tisztítsd ki.\nKöszönöm szépen.\nNem egyszerű dönteni.\n";
const POLISH: &str = "Proszę zamknąć drzwi.\nŻółta łódź płynie powoli.\nNie wiem, gdzie są klucze.\n\
    Będę później.\nCzy możesz mi pomóc?\nIdę.\nDziękuję za wiadomość.\n";
const CROATIAN: &str = "Sutra ćemo ići na more.\nNoć je bila vrlo hladna.\nČekam te ispred kuće.\n\
    Između dva grada teče rijeka.\nMožeš li doći večeras?\nNeću.\n";
const LITHUANIAN: &str = "Rytoj važiuosime į kaimą.\nAš nežinau, kur yra raktai.\nLabai ačiū už pagalbą.\n\
    Vaikai žaidžia kieme.\nŠiandien oras labai gražus.\nJis grįžo vėlai vakare.\n";
const GREEK: &str =
    "Καλημέρα σε όλους τους φίλους.\nΤο τρένο φεύγει σε δέκα λεπτά.\nΝαι.\nΠού είναι το κλειδί;\nή\n";

fn misread(text: &str, writer: &str) -> String {
    Encoding::WINDOWS_1252.decode(&Encoding::named(writer).encode(text).unwrap()).unwrap()
}

/// Learns and examines the text in passages of this many lines, the last first.
fn examined_by(text: &str, lines: usize) -> (Finder, Garbling) {
    let ends = text.match_indices('\n').map(|(at, _)| at + 1).skip(lines - 1).step_by(lines);
    let cuts: Vec<_> = [0].into_iter().chain(ends).chain([text.len()]).collect();
    let passages = || cuts.array_windows().map(|&[start, end]| (&text[start..end], start));
    let finder =
        Finder::learn(&Hints::default(), |visit| passages().rev().for_each(|(text, at)| visit(text, at)));
    let mut all = Garbling::default();
    for (text, at) in passages() {
        let Garbling { runs, unchecked, .. } = finder.examine(text, at);
        all.runs
            .extend(runs.into_iter().map(|run| Run { span: at + run.span.start..at + run.span.end, ..run }));
        all.unchecked.extend(unchecked);
    }
    (finder, all)
}

fn fixed(text: &str) -> String {
    let mut fixed = text.to_owned();
    for run in examined_by(text, 1000).1.runs.iter().rev() {
        fixed.replace_range(run.span.clone(), run.mended().unwrap_or(&text[run.span.clone()]));
    }
    fixed
}

#[test]
fn a_file_that_was_misread_whole_comes_back_whole_with_one_chain() {
    let files = [
        (HUNGARIAN, "windows-1250"),
        (POLISH, "windows-1250"),
        (POLISH, "ISO-8859-2"),
        (CROATIAN, "windows-1250"),
        (LITHUANIAN, "windows-1257"),
        (GREEK, "windows-1253"),
        (POLISH, "UTF-8"),
    ];
    for (text, writer) in files {
        let garbled = misread(text, writer);
        assert_eq!(fixed(&garbled), text, "{writer}");
        let (finder, garbling) = examined_by(&garbled, 2);
        assert!(garbling.runs.iter().all(|run| finder.is_of_whole_file(run)), "{text}");
        assert_eq!(examined_by(text, 2).1.runs, []);
    }
}

#[test]
fn garbled_rows_are_mended_and_their_healthy_neighbours_kept() {
    let healthy = format!("{CROATIAN}Crème brûlée à la française\n");
    let garbled = healthy.clone()
        + &misread("Kuća je već prodana.\nDječak čita priču.\nTreći čovjek.\n", "windows-1250");
    assert_eq!(fixed(&garbled), healthy + "Kuća je već prodana.\nDječak čita priču.\nTreći čovjek.\n");
}

#[test]
fn the_same_letters_are_right_in_their_own_languages() {
    let icelandic =
        "Þú þarft að fara heim núna.\nÞetta er nýr bíll.\nVeðrið var mjög gott í gær.\nÉg býð þér í mat.\n";
    let turkmen =
        "Men ertir bazara gidýärin.\nOl ýaňy geldi.\nBu ýol uzyn.\nSiz nirede ýaşaýarsyňyz?\nÝagşy ýatyň.\n";
    for text in [icelandic, turkmen] {
        assert_eq!(examined_by(text, 1).1.runs, []);
    }
}

#[test]
fn tables_of_characters_and_lone_controls_in_test_data_are_no_mojibake() {
    let page: String = ('\u{80}'..='ÿ').collect();
    let inputs = ('\u{80}'..='\u{9F}').map(|c| format!("  \"input\": \"x/x;x={c};bonus=x\",\n"));
    for text in [format!("chars = \"{page}\"\n"), inputs.collect()] {
        assert_eq!(examined_by(&text, 4).1.runs, []);
    }
}

#[test]
fn a_latin_page_is_mended_whole_or_not_at_all() {
    let garbled = misread(POLISH, "windows-1250") + "Gdzie by³a \u{FFFD}?\n";
    let runs = examined_by(&garbled, 3).1.runs;
    assert_eq!(runs[0].flaw, Some(Flaw::Elsewhere));
    assert_eq!(fixed(&garbled), garbled);
}

#[test]
fn the_findings_are_the_same_at_any_size_and_in_any_passages() {
    let found = |padding: usize, lines: usize| -> Vec<_> {
        let gap = (0..padding).fold(String::new(), |gap, row| gap + &format!("{row},Ένα απλό κείμενο\n"));
        let text = misread(GREEK, "windows-1253").replace('\n', &format!("\n{gap}"));
        examined_by(&text, lines).1.runs.into_iter().map(|run| (run.text, run.flaw)).collect()
    };
    let small = found(1, 100);
    assert!(small.len() >= 4, "{small:?}");
    for (padding, lines) in [(1, 1), (500, 7), (5000, 1000)] {
        assert_eq!(found(padding, lines), small);
    }
}

#[test]
fn one_garbled_line_is_found_after_many_rare_names() {
    let (mut random, mut text) = (fastrand::Rng::with_seed(1), String::new());
    for row in 0..3000 {
        writeln!(
            text,
            "{row},{}{}{}",
            random.choice(['王', '李', '邬']).unwrap(),
            random.char('一'..'龥'),
            random.char('一'..'龥')
        )
        .unwrap();
    }
    let runs = examined_by(&(text + "3000,FranÃ§ois\n"), 500).1.runs;
    assert_eq!(runs.last().unwrap().mended(), Some("François"));
}

#[test]
fn what_is_not_searched_is_reported() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise = || (0..300).map(|_| random.char('¡'..='ÿ')).chain(['\n']).collect::<String>();
    let lines: Vec<_> = (0..1200).map(|_| noise()).collect();
    let finder = Finder::learn(&Hints::default(), |visit| visit(&lines.concat(), usize::MAX));
    assert!(lines.iter().any(|line| !finder.examine(line, 0).unchecked.is_empty()));
}

#[test]
fn each_kanji_with_two_codes_in_shift_jis_gets_its_own() {
    let text = "要创建卷的名称\n调整卷的大小可能需要先卸载\n显示卷的状态\n";
    let garbled = Encoding::SHIFT_JIS.decode(&Encoding::GBK.encode(text).unwrap()).unwrap();
    assert_eq!(fixed(&garbled), text);
}

fn runs_of(text: &str) -> Vec<Run> {
    examined_by(text, 1000).1.runs
}

#[test]
fn an_example_of_mojibake_in_sound_quotation_marks_is_left() {
    for line in [
        "If you see “Ã©” or Ã¨”, it is UTF-8.\n",
        "Des séquences du type «\u{A0}Ã©\u{A0}».\n",
        "「Ã§」などの文字\n",
    ] {
        assert_eq!(runs_of(line), [], "{line}");
    }
    assert_eq!(runs_of("No user “MÃ¼ller” was found.\n")[0].mended(), Some("Müller"));
}

#[test]
fn a_rare_character_is_no_surprise_in_a_keymap() {
    let keymap: String = ('지'..='쨩')
        .rev()
        .step_by(2)
        .chain(['짬', '쨩'])
        .map(|c| format!("key\t{c}\n"))
        .collect::<Vec<_>>()
        .concat();
    assert_eq!(runs_of(&keymap), []);
    assert_eq!(runs_of(&(keymap + "key\tFranÃ§ois\n"))[0].mended(), Some("François"));
}

#[test]
fn raw_data_is_not_mojibake_but_a_table_with_a_control_for_a_separator_may_be() {
    let garbled = misread("Привет всем\u{1}как дела\u{1}до свидания\n", "windows-1251");
    assert_eq!(runs_of(&garbled)[0].mended(), Some("Привет всем\u{1}как дела\u{1}до свидания"));
    assert_eq!(runs_of(&garbled.replacen(' ', "\u{2}\u{5}", 1)), []);
}

#[test]
fn a_word_that_another_reader_gave_keeps_the_rest_of_its_cell_from_being_written() {
    let runs = runs_of("Ús hasznßlt k÷nyveket ßrulnak, Ús\n");
    assert!(
        !runs.is_empty() && runs.iter().all(|run| run.mended().is_none_or(|text| text.starts_with("és")))
    );
}

#[test]
fn katakana_that_became_controls_and_ascii_are_mended() {
    for text in ["ホバークリック\n", "認識するまで\nホバークリック\n画面を読み上げる\nキ\nマウス操作\n"]
    {
        let garbled = Encoding::ISO_8859_1.decode(&Encoding::SHIFT_JIS.encode(text).unwrap()).unwrap();
        assert_eq!(fixed(&garbled), text);
    }
}

#[test]
fn a_symbol_beside_many_letters_in_code_proves_no_latin_page() {
    let calls = ["π", "aπ", "bπ", "cπ", "dπ", "xπ", "abcdπ", "ππ", "c√", "d√", "x√"];
    let code =
        calls.map(|text| format!("assert_expansion(&capture, \"${{1}}{text}\", \"{text}\");\n")).concat();
    assert_eq!(runs_of(&code), []);
}

#[test]
fn the_wrong_letters_neither_hide_the_language_nor_pick_the_reader() {
    let turkish = "Bu seçenek doğrudan derleme komutlarına aktarılır.\nBu seçeneği dizin adıyla birlikte kullanın.\n\
        Kurulum işlemini başlatır ve bir dosya yazar.\n";
    assert_eq!(fixed(&misread(turkish, "windows-1254")), turkish);
    let polish = "Pozwól, że pomogę. Ktoś był tu przed nami.\nNie mogę wziąć tego złota.\nSądzę, że już późno.\n\
        Świetnie, nadciąga pomoc.\nWasza wysokość się myli.\n";
    let written = Encoding::named("ISO-8859-2").encode(polish).unwrap();
    assert_eq!(fixed(&Encoding::named("windows-1250").decode(&written).unwrap()), polish);
}
