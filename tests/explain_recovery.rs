//! Recovery through the library, in four sorts: real, synthetic, must not change, and known failures.
//!
//! A wrong repair is worse than a missed one, so nothing may ever move from the third sort to the fourth.

use mojiscope::{
    codec::Encoding,
    detect::Hints,
    recover::{self, Explanation, Finder, Flaw, Garbling, LossCause, Run},
};

fn explain(text: &str) -> Explanation {
    recover::explain(text, &Hints::default()).unwrap()
}

fn examined(text: &str) -> Garbling {
    Finder::learn(&Hints::default(), |visit| visit(text, 0)).examine(text, 0)
}

fn runs(text: &str) -> Vec<Run> {
    examined(text).runs
}

/// The text as `fix --guesses` would leave it.
fn fixed(text: &str) -> String {
    let mut fixed = text.to_owned();
    for run in runs(text).iter().rev() {
        fixed.replace_range(run.span.clone(), run.mended().unwrap_or(&text[run.span.clone()]));
    }
    fixed
}

/// The line as it would be left in a file where `earlier` comes first.
fn fixed_after(earlier: &str, line: &str) -> String {
    fixed(&format!("{earlier}\n{line}")).split_once('\n').unwrap().1.to_owned()
}

fn garble(text: &str, chain: &[(&str, &str)]) -> String {
    chain.iter().fold(text.to_owned(), |text, (writer, reader)| {
        Encoding::named(reader).decode(&Encoding::named(writer).encode(&text).unwrap()).unwrap()
    })
}

const WESTERN: (&str, &str) = ("UTF-8", "windows-1252");

/// What another program's decoders (Python's) made of each text, and the chain.
#[rustfmt::skip]
const REAL: &[(&str, &str, &str)] = &[
    ("GrÃ¼ÃŸe aus KÃ¶ln", "Grüße aus Köln", "UTF-8 was read as windows-1252"),
    ("â\u{80}\u{9C}Itâ\u{80}\u{99}s readyâ\u{80}\u{9D} â\u{80}\u{93} said ZoÃ«", "“It’s ready” – said Zoë", "UTF-8 was read as ISO-8859-1"),
    ("æ˜Žå¤©è§\u{81} ðŸ˜€", "明天见 😀", "UTF-8 was read as windows-1252"),
    ("R√©sum√© f√ºr Bj√∂rn.pdf", "Résumé für Björn.pdf", "UTF-8 was read as macintosh"),
    ("A├▒o nuevo, caf├⌐ viejo", "Año nuevo, café viejo", "UTF-8 was read as IBM437"),
    ("Р—Р°РєР°Р· РѕС‚РїСЂР°РІР»РµРЅ", "Заказ отправлен", "UTF-8 was read as windows-1251"),
    ("PĹ™Ă\u{AD}liĹˇ mnoho souborĹŻ", "Příliš mnoho souborů", "UTF-8 was read as windows-1250"),
    ("浣犲ソ", "你好", "UTF-8 was read as GBK"),
    ("鏁版嵁搴撹繛鎺ュけ璐ヤ簡", "数据库连接失败了", "UTF-8 was read as GBK"),
    ("un 茅t茅 脿 la plage", "un été à la plage", "UTF-8 was read as GBK"),
    ("f체r die Pr체fung 체ben", "für die Prüfung üben", "UTF-8 was read as EUC-KR"),
    ("ÖÐÎÄ", "中文", "GBK was read as windows-1252"),
    ("╒╥▓╗╡╜╓╕╢¿╡─╬─╝■", "找不到指定的文件", "GBK was read as IBM437"),
    ("½Ð¿é¤J±zªº±K½X", "請輸入您的密碼", "Big5 was read as windows-1252"),
    ("\u{90}Ý’è‚ð•Û‘¶‚µ‚Ü‚µ‚½", "設定を保存しました", "Shift_JIS was read as windows-1252"),
    ("ÁÖ¹®ÀÌ ¿Ï·áµÇ¾ú½À´Ï´Ù", "주문이 완료되었습니다", "EUC-KR was read as windows-1252"),
    ("さぱ\u{E5FB}と\u{E019}穦某\u{E7DD}\u{E1CF}\u{E5EC}", "今天下午的會議取消了", "Big5 was read as GBK"),
    ("怴偟偄僼僅儖僟傪嶌惉", "新しいフォルダを作成", "Shift_JIS was read as GBK"),
    ("懒滇今を券乖しました", "請求書を発行しました", "EUC-JP was read as GBK"),
    ("､ｽ､ﾎｻ\u{E149}ﾁ､ﾏｸ螟ﾇﾁ\u{E587}熙ﾞ､ｹ", "その資料は後で送ります", "EUC-JP was read as Shift_JIS"),
    ("Ïèñüìî íå äîñòàâëåíî", "Письмо не доставлено", "windows-1251 was read as windows-1252"),
    ("рЙУШНП ОЕ ДПУФБЧМЕОП", "Письмо не доставлено", "KOI8-R was read as windows-1251"),
    ("„®бвгЇ Є Ї\u{A0}ЇЄҐ §\u{A0}ЇаҐйс\u{AD}", "Доступ к папке запрещён", "IBM866 was read as windows-1251"),
    ("ÊáëçìÝñá óå üëïõò", "Καλημέρα σε όλους", "windows-1253 was read as windows-1252"),
    ("áøåëéí äáàéí ìàúø", "ברוכים הבאים לאתר", "windows-1255 was read as windows-1252"),
    ("ãÑÍÈÇ Èßã Ýí ÇáãæÞÚ", "مرحبا بكم في الموقع", "windows-1256 was read as windows-1252"),
    ("ÂÔ¹´ÕµéÍ¹ÃÑº·Ø¡·èÒ¹", "ยินดีต้อนรับทุกท่าน", "windows-874 was read as windows-1252"),
    ("Za¿ó³æ gêœl¹ jaŸñ, proszê", "Zażółć gęślą jaźń, proszę", "windows-1250 was read as windows-1252"),
    ("it\u{92}s \u{93}fine\u{94} for 5 \u{80}", "it’s “fine” for 5 €", "windows-1252 was read as ISO-8859-1"),
    ("–ò–\u{2126}—Ñ–æ—Ä–º–∞—Ü–∏—è", "Информация", "UTF-8 was read as macintosh"),
    ("Try BrightLampâ\"¢ today", "Try BrightLamp™ today", "UTF-8 was read as windows-1252"),
    ("Oven at 180癈 for an hour", "Oven at 180°C for an hour", "windows-1252 was read as GBK"),
    ("folder: ͼƬ", "folder: 图片", "GBK was read as UTF-8"),
    ("䔀瘀攀渀椀渀最\u{2000}吀爀愀椀渀", "Evening Train", "UTF-16 was read in the other byte order"),
    ("Ð´ÐµÑģÑıÑĤÑĮĠÐ¼Ð¸Ð½ÑĥÑĤ", "десять минут", "UTF-8 was spelt as the byte-level tokens of a language model"),
    ("桔\u{2065}敲潰瑲椠\u{2073}敲摡⁹潮ⅷ", "The report is ready now!", "UTF-8 was read as UTF-16LE"),
];

/// Lost bytes, as decoders leave them: the text with U+FFFD for each hole, and with the holes filled.
const REAL_WITH_HOLES: &[(&str, &str, &str)] = &[
    ("â€œquotedâ€? text", "“quoted� text", "“quoted” text"),
    ("â€œquotedâ€� text", "“quoted� text", "“quoted” text"),
    ("he said â€œwaitâ€ and left", "he said “wait� and left", "he said “wait” and left"),
    ("Ð¡Ð¿Ð°Ñ�Ð¸Ð±Ð¾", "Спа�ибо", "Спасибо"),
    ("鏂囦欢涓嶅瓨鍦?", "文件不存�", "文件不存在"),
    ("繝輔ぃ繧､繝ｫ繧剃ｿ晏ｭ倥＠縺ｾ縺励◆縲�", "ファイルを保存しました�", "ファイルを保存しました。"),
    ("ƒeƒXƒg‚Å‚·�B‚æ‚ë‚µ‚\u{AD}", "テストです�よろしく", "テストです。よろしく"),
];

fn must_not_change() -> impl Iterator<Item = &'static str> + Clone {
    eval::text::ODD_BUT_HEALTHY.lines().chain(["\x1B[0m the top \u{97} row"])
}

/// Garbled text that is left as it is, and what it should be.
const KNOWN_FAILURES: &[(&str, &str)] = &[
    // As it stands, it is a letter with a trade mark.
    ("É™", "ə"),
    // One accent for another looks like a language that has no model.
    ("dizin adý", "dizin adı"),
    // Kana survive, and the one kanji became another that makes sense.
    ("ドラッグ面に", "ドラッグ中に"),
];

#[test]
fn real_mojibake_is_recovered_with_its_chain() {
    let answers = REAL.iter().map(|&(garbled, text, chain)| (explain(garbled), text, chain));
    let wrong: Vec<_> = answers
        .filter(|(found, text, chain)| found.text != *text || found.steps[0].description != *chain)
        .collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn lost_bytes_leave_holes_and_a_guess() {
    for &(garbled, text, filled) in REAL_WITH_HOLES {
        let found = explain(garbled);
        assert_eq!([found.text.as_str(), &found.filled], [text, filled]);
        assert!(found.losses[0].contains("hole"), "{found:?}");
        assert!([garbled, filled].contains(&fixed(garbled).as_str()), "{garbled}");
    }
}

#[test]
fn a_hole_is_written_only_when_one_character_fits() {
    assert_eq!(fixed("Ð¡Ð¿Ð°Ñ?Ð¸Ð±Ð¾ Ð·Ð° Ð¾Ñ‚Ð²ÐµÑ‚"), "Спасибо за ответ");
    // Either dash fits; the ? may have taken a quote with it; a name may end in anything.
    for garbled in ["cafÃ© â€\" thÃ©", "puts(\"鏂囦欢涓嶅瓨鍦?);", "鑱旂郴浜猴細寮犲皬鏄?"]
    {
        assert!(matches!(&runs(garbled)[..], [run] if run.flaw == Some(Flaw::Holes)), "{:?}", runs(garbled));
    }
}

#[test]
fn a_space_may_have_been_a0() {
    assert_eq!(explain("dÃ©jÃ  vu").text, "déjà vu");
    assert_eq!(explain("il est dÃ©jÃ parti").text, "il est déjà parti");
    assert_eq!(explain("Ð Ð¾Ð·Ð¾Ð²Ñ‹Ð¹ Ñ†Ð²ÐµÑ‚").text, "Розовый цвет");
}

#[test]
fn mojibake_may_have_been_decomposed_since() {
    assert_eq!(explain("FranA\u{303}§ois.txt").text, "François.txt");
    assert_eq!(explain("Franc\u{327}ois.txt").steps, []);
}

#[test]
fn synthetic_layers_come_off_in_order() {
    let chains: [(&str, &[_]); 6] = [
        ("crème brûlée", &[WESTERN; 2]),
        ("l’été à Genève", &[WESTERN; 5]),
        ("找不到指定的文件", &[("GBK", "windows-1252"), WESTERN]),
        ("请在周五之前提交", &[("UTF-8", "GBK"), WESTERN]),
        ("Größe ändern", &[WESTERN, ("UTF-8", "macintosh")]),
        ("письмо не было доставлено получателю", &[("windows-1251", "KOI8-R"); 2]),
    ];
    for (text, chain) in chains {
        let found = explain(&garble(text, chain));
        assert_eq!(found.text, text);
        let steps: Vec<_> = found.steps.iter().rev().map(|step| step.description.clone()).collect();
        let events: Vec<_> =
            chain.iter().map(|(writer, reader)| format!("{writer} was read as {reader}")).collect();
        assert_eq!(steps, events);
    }
}

#[test]
fn synthetic_runs_are_cut_out_of_healthy_text() {
    let lines = [
        ("naïve café: ", "déjà vu", WESTERN, " (sûr)"),
        ("标题：", "请在周五之前提交", ("UTF-8", "GBK"), "（草稿）"),
        ("Тема письма: ", "срочно нужен ответ", ("KOI8-R", "windows-1251"), ""),
        ("VOCÊ… ", "não é verdade", WESTERN, ""),
    ];
    for (before, text, misreading, after) in lines {
        let line = [before, &garble(text, &[misreading]), after].concat();
        assert_eq!(explain(&line).text, [before, text, after].concat());
    }
}

#[test]
fn synthetic_drawings_come_back_as_they_were() {
    for text in ["(´・ω・`)", "°º¤ø,¸¸,ø¤º°", "├┤├┤├┤ ┼┐┼┐"] {
        assert_eq!(explain(&garble(text, &[WESTERN])).text, text);
    }
}

#[test]
fn healthy_text_must_not_change() {
    for text in must_not_change() {
        assert_eq!(explain(text).text, text);
        assert_eq!(runs(text), []);
    }
}

#[test]
fn healthy_text_must_not_change_after_a_garbled_line() {
    let answers = itertools::iproduct!(REAL, must_not_change())
        .map(|(&(earlier, _, chain), text)| (chain, text, fixed_after(earlier, text)));
    let wrong: Vec<_> = answers.filter(|(_, text, fixed)| fixed != text).collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn a_remembered_chain_never_mends_a_line_of_another() {
    let wrong: Vec<_> = itertools::iproduct!(REAL, REAL)
        .map(|(&(earlier, _, chain), &(garbled, text, _))| {
            (chain, [garbled, text], fixed_after(earlier, garbled))
        })
        .filter(|(_, right, fixed)| !right.contains(&fixed.as_str()))
        .collect();
    assert!(wrong.is_empty(), "{wrong:?}");
}

#[test]
fn known_failures_are_missed_and_not_mangled() {
    for &(garbled, text) in KNOWN_FAILURES {
        assert_eq!(explain(garbled).text, garbled, "if it is now {text}, move it to the real cases");
    }
}

#[test]
fn a_line_longer_than_the_window_is_one_whole_run() {
    let text = "请在周五之前提交月度报告".repeat(400);
    for chain in [&[WESTERN][..], &[WESTERN; 2], &[("GBK", "windows-1252")], &[("UTF-8", "GBK")]] {
        let found = runs(&garble(&text, chain));
        assert!(
            matches!(&found[..], [run] if run.mended() == Some(&text)),
            "{chain:?}: {} runs",
            found.len()
        );
    }
}

#[test]
fn half_a_repair_is_not_written_or_called_certain() {
    let cases = [
        ("cafÃ© crÃ¨Ã", Flaw::Remains),
        ("covas e pensemos en cal Ä‚Â©", Flaw::Remains),
        ("寃쎄린 ?쇱???異?? ??? ????????", Flaw::Remains),
        ("De financiâš´le cijfers zijn beâš´indigd", Flaw::RareSign),
    ];
    for (garbled, flaw) in cases {
        assert_eq!(runs(garbled)[0].flaw, Some(flaw), "{garbled}");
        assert_eq!(fixed(garbled), garbled);
        assert!(explain(garbled).confidence <= 0.5, "{garbled}");
    }
}

#[test]
fn a_result_that_is_utf8_in_some_page_only_by_chance_is_written() {
    assert_eq!(fixed("disse â€œÃ© dos"), "disse “é dos");
}

#[test]
fn each_cell_is_a_run_of_its_own() {
    let line = "(2,'MÃ¼ller','KÃ¶ln'),(3,'Smith'),(4,'FranÃ§ois'),(5,'Zoë')";
    let cells: Vec<_> = runs(line).into_iter().map(|run| run.text).collect();
    assert_eq!(cells, ["Müller", "Köln", "François"]);
}

#[test]
fn the_gate_finds_one_garbled_line_at_any_place_in_a_block() {
    let hosts = [
        "plain words on a line\n",
        "今天下午的会议取消了，请通知大家。\n",
        "Ваш заказ уже отправлен.\n",
        "L’été à Genève.\n",
    ];
    let kinds = [
        "cafÃ©",
        "璇峰湪鍛ㄤ簲涔嬪墠鎻愪氦鏈堝害鎶ュ憡",
        "оХЯЭЛН МЕ ДНЯРЮБКЕМН",
        "ÕÒ²»µ½Ö¸¶¨µÄÎÄ¼þ",
        "a � b",
        "�",
        "锟斤拷",
        "名：烫烫烫",
    ];
    for (host, garbled, shift) in itertools::iproduct!(hosts, kinds, (0..64).step_by(3)) {
        let file = ["-".repeat(shift), host.repeat(8), format!("{garbled}\n"), host.repeat(8)].concat();
        let Garbling { runs, losses, .. } = examined(&file);
        let ends = runs.iter().map(|run| run.span.end).chain(losses.iter().map(|loss| loss.span.end));
        let lines: Vec<_> = ends.map(|end| file[..end].lines().count()).collect();
        assert_eq!(lines, [9], "{garbled}, {shift} bytes into {host}");
    }
}

#[test]
fn lost_text_is_named_by_its_cause() {
    let causes = |line: &str| -> Vec<_> {
        examined(line)
            .losses
            .into_iter()
            .chain(recover::question_marks(line.as_bytes()))
            .map(|loss| (line[loss.span.clone()].to_owned(), loss.cause))
            .collect()
    };
    assert_eq!(causes("// ��ʼ��� ok"), [("��ʼ���".into(), LossCause::Replaced)]);
    assert_eq!(
        causes("姓名:烫烫烫烫 备注:屯屯屯"),
        [("烫烫烫烫".into(), LossCause::StackFill), ("屯屯屯".into(), LossCause::HeapFill)]
    );
    assert_eq!(
        causes("1,list zosta? ju? wys?any w pi?tek"),
        [("wys?any w pi?tek".into(), LossCause::QuestionMarks)]
    );
    assert!(explain("锟斤拷锟斤拷").losses[0].contains("read as GBK"));
    for mention in
        ["if c == '�' {", "U+FFFD is drawn as �.", "水很烫烫的", "see page?id and view?name=x", "is it?no"]
    {
        assert_eq!(causes(mention), []);
    }
}

#[test]
fn any_text_gives_runs_that_are_in_order_and_inside_it() {
    let mut random = fastrand::Rng::with_seed(4);
    let pieces: Vec<&str> = REAL
        .iter()
        .map(|case| case.0)
        .chain(must_not_change())
        .chain(["�", "?", " ", "\0", "\u{1A}", "\n"])
        .collect();
    for round in 0..400 {
        let mut line = String::new();
        for _ in 0..random.usize(1..if round % 20 == 0 { 300 } else { 8 }) {
            line.extend(
                random.choice(&pieces).unwrap().chars().skip(random.usize(..2)).take(random.usize(1..12)),
            );
        }
        let mut end = 0;
        for run in runs(&line) {
            assert!(end <= run.span.start && line.get(run.span.clone()).is_some(), "{line:?}");
            end = run.span.end;
        }
        assert!((0.0..=1.0).contains(&explain(&line).confidence), "{line:?}");
    }
}
