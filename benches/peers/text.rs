//! Made-up text in several languages, the same on every run.

use std::fmt::Write;

/// Clauses, and what goes between and after them.
#[derive(Clone, Copy)]
pub struct Language {
    clauses: &'static str,
    comma: &'static str,
    stop: &'static str,
}

pub const SIMPLIFIED: Language = Language {
    clauses: "今天的会议改到下午三点|请在周五之前提交月度报告|系统找不到指定的文件|网络连接已经断开|我们沿着河边慢慢往回走|\
        山上的雪到四月才开始融化|这家小店的面条很受学生欢迎|图书馆周末照常开放|孩子们在院子里追着一只黄狗|\
        新的铁路把两座城市连在一起|医生建议他每天散步半个小时|去年的粮食产量比预计的高|窗外忽然下起了大雨|\
        工程师正在检查桥梁的结构|她把旧照片整理成一本相册|市场上的蔬菜价格略有下降|历史不会简单地重复|\
        老师要求大家独立完成作业|港口每天有上百艘货船进出|经济发展离不开教育和科学|谁也没想到结果会是这样|\
        订单将在付款后两天内发货|博物馆展出了许多珍贵的瓷器|比赛因为天气原因推迟举行",
    comma: "，",
    stop: "。",
};

pub const TRADITIONAL: Language = Language {
    clauses: "這班火車幾點會到台南|我們明天早上在車站見面|記得帶雨傘和外套|夜市裡擠滿了觀光客|颱風過後街道很快恢復平靜|\
        圖書館週末照常開放|醫生建議他每天散步半個小時|請在星期五之前繳交報告|山上的茶園籠罩在雲霧之中|\
        工程師正在檢查橋樑的結構|她把舊照片整理成一本相簿|系統找不到指定的檔案|比賽因為天氣關係延期舉行|\
        經濟發展離不開教育與科學|老闆說這個月的生意還不錯|誰也沒想到結果會是這樣",
    comma: "，",
    stop: "。",
};

pub const JAPANESE: Language = Language {
    clauses: "本日の受付は終了しました|駅前の本屋で地図を買いました|明日は朝から雨が降るそうです|ファイルが見つかりません|\
        会議の資料をメールで送ります|山の上にはまだ雪が残っています|新しいパソコンの設定に時間がかかった|\
        図書館は月曜日が休みです|子供たちは公園で遊んでいる|電車が十分ほど遅れています|注文は二日以内に発送されます|\
        コーヒーを飲みながら新聞を読む|技術者が橋の構造を調べている|試合は天候のため延期になった",
    comma: "、",
    stop: "。",
};

pub const KOREAN: Language = Language {
    clauses: "오늘 회의는 오후 세 시로 바뀌었습니다|파일을 찾을 수 없습니다|내일은 아침부터 비가 온다고 합니다|\
        도서관은 주말에도 문을 엽니다|아이들이 공원에서 뛰어놀고 있다|기차가 십 분 정도 늦어지고 있습니다|\
        주문한 물건은 이틀 안에 발송됩니다|산 위에는 아직 눈이 남아 있다|그는 커피를 마시며 신문을 읽었다|\
        경기는 날씨 때문에 연기되었다|시장의 채소 값이 조금 내렸다|금요일까지 보고서를 제출해 주세요",
    comma: ", ",
    stop: ". ",
};

pub const RUSSIAN: Language = Language {
    clauses: "не удалось открыть файл настроек|совещание перенесли на три часа|завтра с утра обещают дождь|\
        библиотека работает без выходных|дети играют во дворе с собакой|поезд опаздывает на десять минут|\
        заказ будет отправлен в течение двух дней|в горах ещё лежит снег|инженеры проверяют опоры моста|\
        цены на овощи немного снизились|матч отложили из-за погоды|никто не ожидал такого результата",
    comma: ", ",
    stop: ". ",
};

pub const FRENCH: Language = Language {
    clauses: "la réunion est reportée à trois heures|le fichier demandé est introuvable|il pleuvra dès demain matin|\
        la bibliothèque reste ouverte en été|les élèves jouent dans la cour|le train a dix minutes de retard|\
        votre commande sera expédiée sous deux jours|la forêt est encore sous la neige|le marché ferme à midi|\
        les ingénieurs vérifient le pont|personne ne connaît la réponse|le garçon apporte un café crème",
    comma: ", ",
    stop: ". ",
};

pub const ENGLISH: Language = Language {
    clauses: "the meeting has moved to three|the file could not be found|rain is expected in the morning|\
        the library stays open on Sundays|the train is ten minutes late|your order ships within two days|\
        snow still lies on the hills|engineers are checking the bridge|the match was put off|nobody knew why",
    comma: ", ",
    stop: ". ",
};

impl Language {
    /// Endless lines of one to six clauses, with a figure here and there.
    pub fn lines(self) -> impl Iterator<Item = String> {
        let clauses: Vec<_> = self.clauses.split('|').collect();
        let mut rng = fastrand::Rng::with_seed(7);
        std::iter::repeat_with(move || {
            let mut line = String::new();
            for left in (0..rng.usize(1..7)).rev() {
                if rng.u8(..6) == 0 {
                    write!(line, "{} ", rng.u32(..100_000)).unwrap();
                }
                line.push_str(clauses[rng.usize(..clauses.len())]);
                line.push_str(if left == 0 || rng.u8(..4) == 0 { self.stop } else { self.comma });
            }
            format!("{}\n", line.trim_end())
        })
    }
}
