//! The encodings that are seldom met, from detection to conversion.

mod support;

use mojiscope::{
    codec::Encoding,
    detect::{self, Detection, Hints},
    progress::Progress,
};
use support::Scratch;

/// A few sentences, and the encodings that they must be recognised in.
const TEXTS: &[(&str, &str)] = &[
    ("Jürgen Müller wohnt in der Königstraße und grüßt schön.", "IBM273 IBM037 UTF-7 hp-roman8"),
    ("Søren bor på øen og spiser æbler hver lørdag.", "IBM277"),
    ("Vi åker till Göteborg när vädret är bättre på söndag.", "IBM278"),
    ("La città è più bella perché c'è già il sole.", "IBM280"),
    ("El niño pequeño llegará mañana con su compañero.", "IBM284"),
    ("La réunion aura lieu à côté de l'église, après le déjeuner.", "IBM297"),
    ("Le café coûte 3 € et le thé coûte 2 € ici.", "IBM01140"),
    ("int main(int argc, char *argv[]) { return table[0] != argv[1][0]; }", "IBM037 IBM500 IBM1047"),
    ("The total is $25, of which $5 is tax and $3 is postage, leaving $17.", "IBM037"),
    ("Home | News | Weather | About us", "IBM037 IBM500"),
    ("הפגישה תתקיים מחר בבוקר במשרדים שלנו", "IBM424"),
    ("Άλλη μία συνάντηση θα γίνει αύριο το πρωί στο γραφείο μας.", "IBM875 x-mac-greek UTF-7"),
    ("Toplantı yarın sabah üçüncü katta başlayacak, lütfen geç kalmayın.", "IBM1026 x-mac-turkish"),
    ("Schůzka začne zítra ráno, přijďte prosím všichni včas.", "x-mac-ce IBM870"),
    ("Það verður fundur í fyrramálið og þú þarft að mæta.", "x-mac-icelandic IBM871"),
    ("Rytoj važiuosime į kaimą, nes oras labai gražus ir šiltas.", "IBM1112"),
    ("Завтра утром состоится общее собрание всех сотрудников.", "IBM1025"),
    ("Ертең таңертең жиналыс болады, барлық қызметкерлер қатысуы керек.", "KZ-1048 PTCP154"),
    ("Пагоҳ субҳ ҷаласа мешавад, ҳамаи кормандон бояд ҳозир бошанд.", "KOI8-T PTCP154"),
    ("Завтра вранці відбудуться збори. Їхня мета є дуже важливою і цікавою.", "CP1125"),
    ("ხვალ დილით შეხვედრა გაიმართება ჩვენს ოფისში.", "Georgian-Academy Georgian-PS"),
    ("Cuộc họp sẽ diễn ra vào sáng mai, xin mọi người đến đúng giờ. MỸ", "VISCII TCVN-5712"),
    ("明天上午十点在三楼会议室开会，请大家准时参加。", "HZ-GB-2312 UTF-7"),
    ("明天上午十點在三樓會議室開會，請大家準時參加。", "EUC-TW"),
    ("내일 회의는 오전 열 시에 삼 층 회의실에서 열립니다.", "Johab ISO-2022-KR"),
    ("明日の会議は午前十時から行います。森鷗外の作品は❶から❷の順に読みます。", "Shift_JIS-2004 EUC-JIS-2004"),
];

fn detected(bytes: &[u8]) -> Detection {
    detect::detect(bytes, &Hints::default(), &Progress::default())
}

fn each_sample() -> impl Iterator<Item = (&'static str, Encoding, Vec<u8>)> {
    TEXTS.iter().flat_map(|&(text, names)| {
        names.split(' ').map(Encoding::named).map(move |one| (text, one, one.encode(text).unwrap()))
    })
}

#[test]
fn a_sentence_is_detected_surely() {
    let misses = each_sample().filter_map(|(text, encoding, bytes)| {
        let detection = detected(&bytes);
        let read = detection.encoding.and_then(|found| found.decode(&bytes));
        (read.as_deref() != Some(text) || detection.ambiguous)
            .then(|| format!("{encoding}: {read:?} in {:?} at {}", detection.encoding, detection.confidence))
    });
    assert_eq!(misses.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_file_of_many_chunks_converts_there_and_back() {
    for (text, encoding, _) in each_sample().filter(|sample| !sample.1.is_single_byte()) {
        let text = format!("{text}\r\n").repeat(2000) + &text.repeat(3000);
        let scratch = Scratch::new();
        let there = scratch.pipe(&["convert", "-f", "utf-8", "-t", encoding.name()], text.as_bytes());
        assert_eq!(encoding.decode(&there.stdout).as_ref(), Some(&text), "{encoding}");
        let back = scratch.pipe(&["convert", "-f", encoding.name(), "--newline", "lf"], &there.stdout);
        assert!(back.text() == text.replace('\r', ""), "{encoding}");
    }
}

#[test]
fn ascii_with_plus_signs_and_tildes_is_ascii() {
    for text in [
        "x = a+foo; y = +Inf;\n",
        "key: c2VjcmV0+kL9xQw3ZpA/mN8r\n",
        "Call +491701234567 today\n",
        "(format t \"~{item~}\" list)\n",
        "user+tag@example.com\n",
    ] {
        let detection = detected(text.as_bytes());
        assert_eq!((detection.encoding, detection.ambiguous), (Some(Encoding::US_ASCII), false), "{text}");
    }
}

#[test]
fn one_late_umlaut_settles_the_ebcdic_page() {
    let text = "Das ist eine ganz einfache Zeile mit Text\n".repeat(5000) + "Grüße aus München und Köln\n";
    assert_eq!(
        detected(&Encoding::named("IBM273").encode(&text).unwrap()).encoding.unwrap().name(),
        "IBM273"
    );
}

#[test]
fn nl_ends_a_line_and_is_no_mojibake() {
    let text = "Jürgen Müller wohnt in Köln.\u{85}Die Straße ist schön!\u{85}";
    let scratch = Scratch::with(&[("a.txt", &Encoding::named("IBM273").encode(text).unwrap())]);
    let report = scratch.run(&["check", "--notes", "a.txt"]);
    assert!(!report.text().contains("mojibake") && !report.text().contains("Straße"), "{}", report.text());
    assert_eq!(scratch.run(&["dump", "a.txt"]).text().matches('↵').count(), 2);
    assert_eq!(scratch.run(&["convert", "a.txt"]).text(), text);
    assert_eq!(scratch.run(&["convert", "--newline", "lf", "a.txt"]).text(), text.replace('\u{85}', "\n"));
}

#[test]
fn text_in_an_encoding_that_we_lack_is_doubted() {
    // A made-up national page, with these letters where the international page has the signs.
    let icelandic = "Við verðum að fara með bílnum því að veðrið verður betra næsta dag og tækifærið bíður";
    let signs = icelandic.replace('ð', "^").replace('æ', "{").replace('þ', "[");
    assert!(detected(&Encoding::named("IBM500").encode(&signs).unwrap()).confidence < 0.5);
    assert!(detected(b"\x1B$)A\x0EVPND\x0F\n").confidence < 0.5, "ISO-2022-CN");
}

#[test]
fn a_control_that_a_vietnamese_page_lacks_is_refused() {
    let scratch = Scratch::with(&[("d/a.txt", b"plain text\x02\n")]);
    assert!(scratch.run(&["convert", "-t", "viscii", "d/a.txt"]).stdout.is_empty());
    assert!(!scratch.run(&["convert", "-t", "viscii", "d"]).text().contains("already right"));
}

#[test]
fn one_cjk_character_that_is_valid_utf8_is_never_surely_utf8() {
    for c in ["属", "輸", "望"] {
        let detection = detected(&Encoding::EUC_JP.encode(&format!("// {c}\nint count;\n")).unwrap());
        assert!(detection.ambiguous, "{c}: {:?}", detection.candidates[0]);
    }
    for text in ["// 25°\nint count;\n", "// © Example\nint count;\n", "°", "a\n·\nb\n", "[\n\"§\"\n]\n"]
    {
        let detection = detected(text.as_bytes());
        assert_eq!((detection.encoding, detection.ambiguous), (Some(Encoding::UTF_8), false), "{text}");
    }
}

#[test]
fn a_legacy_file_with_mojibake_of_its_own_keeps_its_encoding() {
    let windows = Encoding::WINDOWS_1251;
    let sound = "Завтра утром состоится общее собрание. Явка для всех сотрудников обязательна.\n\
        Поезд отправляется через десять минут с первой платформы нашего вокзала.\n";
    // Every byte that 1251 has signs and Serbian letters for, as layers of misreading leave.
    let mut rng = fastrand::Rng::with_seed(5);
    let mut word = || (0..10).map(|_| rng.u8(0x99..0xC0)).chain(*b" ").collect::<Vec<_>>();
    let garbled = [word(), word(), word(), word(), word(), word(), word(), b"\n".into()].concat();
    let detection = detected(&[garbled, windows.encode(sound).unwrap()].concat());
    assert_eq!((detection.encoding, detection.ambiguous), (Some(windows), false), "{}", detection.confidence);
}
