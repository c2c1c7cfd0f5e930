//! The ways in which encodings are built. Each family has a file that reads and writes it.

#[derive(Clone, Copy)]
pub enum ByteFamily {
    Utf8,
    Wide(WideForm),
    SingleByte(CodePage),
    DoubleByte(Scheme),
    Shifted(Shifting),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shifting {
    Iso2022Jp,
    Iso2022Kr,
    Hz,
    Utf7,
}

#[derive(Clone, Copy)]
pub enum WideForm {
    Utf16(ByteOrder),
    Ucs2(ByteOrder),
    Utf32(ByteOrder),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
}

/// Where a page's characters come from.
#[derive(Clone, Copy)]
pub enum CodePage {
    /// ASCII, then these from byte 80 on. A byte that has U+FFFD, or lies past the end, is unmapped.
    Plain(&'static str),
    /// ASCII, but with letters in place of some controls. This and the next list every byte.
    Crowded(&'static str),
    Ebcdic(&'static str),
    Web(&'static encoding_rs::Encoding),
    /// The ISO page that this Windows page grew from: the same, but with controls at 80-9F.
    Iso(&'static encoding_rs::Encoding),
    Dos(u16),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scheme {
    Gb2312,
    Gbk,
    Gb18030,
    Cp950,
    Big5,
    ShiftJis,
    ShiftJis2004,
    EucJp,
    EucJis2004,
    EucTw,
    Johab,
    EucKr,
}
