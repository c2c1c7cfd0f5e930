//! Every encoding, one row each.

use encoding_rs as rs;

use super::{
    family::{
        ByteFamily::{self, DoubleByte, Shifted, SingleByte, Utf8, Wide},
        ByteOrder::{Big, Little},
        CodePage::{Crowded, Dos, Ebcdic, Iso, Plain, Web},
        Scheme, Shifting,
        WideForm::{Ucs2, Utf16, Utf32},
    },
    pages,
};

pub struct EncodingRow {
    /// The WHATWG name where there is one, else IANA's.
    pub name: &'static str,
    /// Microsoft's number, IBM's for EBCDIC, or 0.
    pub code_page: u16,
    pub family: ByteFamily,
    pub description: &'static str,
    /// Separated by spaces. Code page numbers and WHATWG labels need no entry.
    pub aliases: &'static str,
}

const fn row(
    name: &'static str,
    code_page: u16,
    family: ByteFamily,
    description: &'static str,
    aliases: &'static str,
) -> EncodingRow {
    EncodingRow { name, code_page, family, description, aliases }
}

const fn web(encoding: &'static rs::Encoding) -> ByteFamily {
    SingleByte(Web(encoding))
}

const fn dos(number: u16) -> ByteFamily {
    SingleByte(Dos(number))
}

const fn plain(chars: &'static str) -> ByteFamily {
    SingleByte(Plain(chars))
}

const fn ebcdic(chars: &'static str) -> ByteFamily {
    SingleByte(Ebcdic(chars))
}

#[rustfmt::skip]
pub static ROWS: &[EncodingRow] = &[
    row("UTF-8", 65001, Utf8, "Unicode; the web, Unix and most new files", "utf-8-sig utf8mb4 u8"),
    row("UTF-16LE", 1200, Wide(Utf16(Little)), "Unicode; Windows, PowerShell 5", "utf-16 unicode"),
    row("UTF-16BE", 1201, Wide(Utf16(Big)), "Unicode; Java, classic Mac OS", "unicodefffe"),
    row("UTF-32LE", 12000, Wide(Utf32(Little)), "Unicode, four bytes each", "utf-32 ucs-4le"),
    row("UTF-32BE", 12001, Wide(Utf32(Big)), "Unicode, four bytes each", "ucs-4 ucs-4be"),
    row("UCS-2LE", 0, Wide(Ucs2(Little)), "Unicode up to U+FFFF", "ucs-2"),
    row("UCS-2BE", 0, Wide(Ucs2(Big)), "Unicode up to U+FFFF", ""),
    row("UTF-7", 65000, Shifted(Shifting::Utf7), "Unicode in seven bits, mail", "unicode-1-1-utf-7"),
    row("US-ASCII", 20127, plain(""), "Seven bits only", "ascii us iso646-us ansi_x3.4-1968"),
    row("GB2312", 20936, DoubleByte(Scheme::Gb2312), "Simplified Chinese, 6,763 hanzi", "euc-cn gb_2312-80 csgb2312 chinese iso-ir-58 csiso58gb231280"),
    row("GBK", 936, DoubleByte(Scheme::Gbk), "Simplified Chinese, Windows", "x-gbk"),
    row("gb18030", 54936, DoubleByte(Scheme::Gb18030), "Chinese, with all of Unicode", ""),
    row("HZ-GB-2312", 52936, Shifted(Shifting::Hz), "Simplified Chinese, Usenet", "hz"),
    row("CP950", 950, DoubleByte(Scheme::Cp950), "Traditional Chinese, Windows", ""),
    row("Big5", 950, DoubleByte(Scheme::Big5), "Traditional Chinese, with HKSCS", "big5-hkscs big5-tw cn-big5"),
    row("EUC-TW", 51950, DoubleByte(Scheme::EucTw), "Traditional Chinese, Unix", "x-euc-tw"),
    row("Shift_JIS", 932, DoubleByte(Scheme::ShiftJis), "Japanese, Windows", "sjis windows-31j ms_kanji x-sjis"),
    row("Shift_JIS-2004", 0, DoubleByte(Scheme::ShiftJis2004), "Japanese, with JIS X 0213", "shift_jisx0213"),
    row("EUC-JP", 51932, DoubleByte(Scheme::EucJp), "Japanese, Unix", "ujis x-euc-jp cp20932"),
    row("EUC-JIS-2004", 0, DoubleByte(Scheme::EucJis2004), "Japanese, Unix, with JIS X 0213", "euc-jisx0213"),
    row("ISO-2022-JP", 50220, Shifted(Shifting::Iso2022Jp), "Japanese, mail", "jis csiso2022jp cp50221 iso-2022-jp-ms"),
    row("EUC-KR", 949, DoubleByte(Scheme::EucKr), "Korean, with Windows' extension", "uhc ks_c_5601-1987 korean cp51949"),
    row("Johab", 1361, DoubleByte(Scheme::Johab), "Korean, DOS", "x-johab"),
    row("ISO-2022-KR", 50225, Shifted(Shifting::Iso2022Kr), "Korean, mail", ""),
    row("windows-1250", 1250, web(&rs::WINDOWS_1250_INIT), "Central European, Windows", ""),
    row("windows-1251", 1251, web(&rs::WINDOWS_1251_INIT), "Cyrillic, Windows", ""),
    row("windows-1252", 1252, web(&rs::WINDOWS_1252_INIT), "Western European, Windows", ""),
    row("windows-1253", 1253, web(&rs::WINDOWS_1253_INIT), "Greek, Windows", ""),
    row("windows-1254", 1254, web(&rs::WINDOWS_1254_INIT), "Turkish, Windows", ""),
    row("windows-1255", 1255, web(&rs::WINDOWS_1255_INIT), "Hebrew, Windows", ""),
    row("windows-1256", 1256, web(&rs::WINDOWS_1256_INIT), "Arabic, Windows", ""),
    row("windows-1257", 1257, web(&rs::WINDOWS_1257_INIT), "Baltic, Windows", ""),
    row("windows-1258", 1258, web(&rs::WINDOWS_1258_INIT), "Vietnamese, Windows", ""),
    row("windows-874", 874, web(&rs::WINDOWS_874_INIT), "Thai, Windows", ""),
    row("ISO-8859-1", 28591, SingleByte(Iso(&rs::WINDOWS_1252_INIT)), "Western European", "latin1 l1 cp819 ibm819 iso-ir-100 csisolatin1 iso_8859-1:1987"),
    row("ISO-8859-2", 28592, web(&rs::ISO_8859_2_INIT), "Central European", "latin2 l2"),
    row("ISO-8859-3", 28593, web(&rs::ISO_8859_3_INIT), "Maltese, Esperanto", "latin3 l3"),
    row("ISO-8859-4", 28594, web(&rs::ISO_8859_4_INIT), "North European", "latin4 l4"),
    row("ISO-8859-5", 28595, web(&rs::ISO_8859_5_INIT), "Cyrillic", "cyrillic"),
    row("ISO-8859-6", 28596, web(&rs::ISO_8859_6_INIT), "Arabic", "arabic"),
    row("ISO-8859-7", 28597, web(&rs::ISO_8859_7_INIT), "Greek", "greek"),
    row("ISO-8859-8", 28598, web(&rs::ISO_8859_8_INIT), "Hebrew, visual order", "hebrew visual"),
    row("ISO-8859-8-I", 38598, web(&rs::ISO_8859_8_I_INIT), "Hebrew, logical order", "logical"),
    row("ISO-8859-9", 28599, SingleByte(Iso(&rs::WINDOWS_1254_INIT)), "Turkish", "latin5 l5 iso-ir-148 csisolatin5"),
    row("ISO-8859-10", 0, web(&rs::ISO_8859_10_INIT), "Nordic", "latin6 l6"),
    row("ISO-8859-11", 0, SingleByte(Iso(&rs::WINDOWS_874_INIT)), "Thai", "tis-620"),
    row("ISO-8859-13", 28603, web(&rs::ISO_8859_13_INIT), "Baltic", "latin7 l7"),
    row("ISO-8859-14", 0, web(&rs::ISO_8859_14_INIT), "Celtic", "latin8 l8"),
    row("ISO-8859-15", 28605, web(&rs::ISO_8859_15_INIT), "Western European, with the euro", "latin9 l9"),
    row("ISO-8859-16", 0, web(&rs::ISO_8859_16_INIT), "South-Eastern European", "latin10 l10"),
    row("KOI8-R", 20866, web(&rs::KOI8_R_INIT), "Russian, Unix", "koi8"),
    row("KOI8-U", 21866, plain(pages::KOI8_U), "Ukrainian, Unix", ""),
    row("KOI8-RU", 0, web(&rs::KOI8_U_INIT), "Ukrainian and Belarusian, Unix", ""),
    row("KOI8-T", 0, plain(pages::KOI8_T), "Tajik, Unix", ""),
    row("KZ-1048", 0, plain(pages::KZ1048), "Kazakh", "rk1048"),
    row("PTCP154", 0, plain(pages::PTCP154), "Kazakh and Tajik, ParaType", "pt154"),
    row("Georgian-Academy", 0, plain(pages::GEORGIAN_ACADEMY), "Georgian", ""),
    row("Georgian-PS", 0, plain(pages::GEORGIAN_PS), "Georgian, Unix", ""),
    row("VISCII", 0, SingleByte(Crowded(pages::VISCII)), "Vietnamese", ""),
    row("TCVN-5712", 0, SingleByte(Crowded(pages::TCVN)), "Vietnamese, the .Vn fonts", "tcvn tcvn3 vscii"),
    row("hp-roman8", 0, plain(pages::HP_ROMAN8), "Western European, HP", "roman8"),
    row("macintosh", 10000, web(&rs::MACINTOSH_INIT), "Western European, classic Mac OS", "mac mac-roman"),
    row("x-mac-cyrillic", 10007, web(&rs::X_MAC_CYRILLIC_INIT), "Cyrillic, classic Mac OS", "mac-cyrillic"),
    row("x-mac-ce", 10029, plain(pages::MAC_LATIN2), "Central European, classic Mac OS", "mac-latin2 mac-centraleurope"),
    row("x-mac-greek", 10006, plain(pages::MAC_GREEK), "Greek, classic Mac OS", "mac-greek"),
    row("x-mac-turkish", 10081, plain(pages::MAC_TURKISH), "Turkish, classic Mac OS", "mac-turkish"),
    row("x-mac-icelandic", 10079, plain(pages::MAC_ICELAND), "Icelandic, classic Mac OS", "mac-iceland mac-is"),
    row("IBM437", 437, dos(437), "United States, DOS", ""),
    row("IBM720", 720, dos(720), "Arabic, DOS", ""),
    row("IBM737", 737, dos(737), "Greek, DOS", ""),
    row("IBM775", 775, dos(775), "Baltic, DOS", ""),
    row("IBM850", 850, dos(850), "Western European, DOS", ""),
    row("IBM852", 852, dos(852), "Central European, DOS", ""),
    row("IBM855", 855, dos(855), "Cyrillic, DOS", ""),
    row("IBM857", 857, dos(857), "Turkish, DOS", ""),
    row("IBM00858", 858, dos(858), "Western European with the euro, DOS", ""),
    row("IBM860", 860, dos(860), "Portuguese, DOS", ""),
    row("IBM861", 861, dos(861), "Icelandic, DOS", ""),
    row("IBM862", 862, dos(862), "Hebrew, DOS", ""),
    row("IBM863", 863, dos(863), "Canadian French, DOS", ""),
    row("IBM864", 864, dos(864), "Arabic forms, DOS", ""),
    row("IBM865", 865, dos(865), "Nordic, DOS", ""),
    row("IBM866", 866, web(&rs::IBM866_INIT), "Russian, DOS", ""),
    row("IBM869", 869, dos(869), "Modern Greek, DOS", ""),
    row("CP1125", 0, plain(pages::CP1125), "Ukrainian, DOS", "ruscii"),
    row("IBM037", 37, ebcdic(pages::CP037), "EBCDIC, United States", "ebcdic ebcdic-cp-us"),
    row("IBM273", 273, ebcdic(pages::IBM273), "EBCDIC, Germany and Austria", "cp20273"),
    row("IBM277", 277, ebcdic(pages::IBM277), "EBCDIC, Denmark and Norway", "cp20277"),
    row("IBM278", 278, ebcdic(pages::IBM278), "EBCDIC, Finland and Sweden", "cp20278"),
    row("IBM280", 280, ebcdic(pages::IBM280), "EBCDIC, Italy", "cp20280"),
    row("IBM284", 284, ebcdic(pages::IBM284), "EBCDIC, Spain and Latin America", "cp20284"),
    row("IBM285", 285, ebcdic(pages::IBM285), "EBCDIC, United Kingdom", "cp20285"),
    row("IBM297", 297, ebcdic(pages::IBM297), "EBCDIC, France", "cp20297"),
    row("IBM424", 424, ebcdic(pages::CP424), "EBCDIC, Hebrew", "cp20424"),
    row("IBM500", 500, ebcdic(pages::CP500), "EBCDIC, international", "ebcdic-cp-be ebcdic-cp-ch"),
    row("IBM870", 870, ebcdic(pages::IBM870), "EBCDIC, Central European", ""),
    row("IBM871", 871, ebcdic(pages::IBM871), "EBCDIC, Iceland", "cp20871"),
    row("IBM875", 875, ebcdic(pages::CP875), "EBCDIC, Greek", ""),
    row("IBM1025", 1025, ebcdic(pages::IBM1025), "EBCDIC, Cyrillic", "cp21025"),
    row("IBM1026", 1026, ebcdic(pages::CP1026), "EBCDIC, Turkish", ""),
    row("IBM1047", 1047, ebcdic(pages::IBM1047), "EBCDIC, z/OS Unix", ""),
    row("IBM1112", 1112, ebcdic(pages::IBM1112), "EBCDIC, Baltic", ""),
    row("IBM01140", 1140, ebcdic(pages::CP1140), "EBCDIC, United States with the euro", ""),
];
