//! The databases' own names for encodings.

use std::sync::LazyLock;

use crate::codec::Encoding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SqlDialect {
    /// MySQL and MariaDB, and whatever does not say: a backslash escapes.
    MySql,
    /// PostgreSQL, SQLite and SQL Server: only a doubled quote does, and raw data is written in hex.
    Standard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Charset {
    pub name: &'static str,
    /// `None` for `binary`, and for a set that we lack.
    pub encoding: Option<Encoding>,
}

/// The database's name, then ours. Of two names for one encoding, the first is written.
const MYSQL: &str = "binary= utf8mb4=UTF-8 utf8=UTF-8 utf8mb3=UTF-8 latin1=windows-1252 ascii=US-ASCII latin2=ISO-8859-2 \
    latin5=ISO-8859-9 latin7=ISO-8859-13 greek=ISO-8859-7 hebrew=ISO-8859-8 tis620=ISO-8859-11 cp1250=1250 \
    cp1251=1251 cp1256=1256 cp1257=1257 cp850=850 cp852=852 cp866=866 koi8r=KOI8-R koi8u=KOI8-U macroman=macintosh \
    gb2312=GB2312 gbk=GBK gb18030=gb18030 big5=Big5 cp932=Shift_JIS sjis=Shift_JIS eucjpms=EUC-JP ujis=EUC-JP \
    euckr=EUC-KR ucs2=UCS-2BE utf16=UTF-16BE utf16le=UTF-16LE utf32=UTF-32BE armscii8= dec8= geostd8= hp8= \
    keybcs2= macce= swe7=";
const POSTGRESQL: &str = "UTF8=UTF-8 UNICODE=UTF-8 LATIN1=ISO-8859-1 LATIN2=ISO-8859-2 LATIN3=ISO-8859-3 \
    LATIN4=ISO-8859-4 LATIN5=ISO-8859-9 LATIN6=ISO-8859-10 LATIN7=ISO-8859-13 LATIN8=ISO-8859-14 LATIN9=ISO-8859-15 \
    LATIN10=ISO-8859-16 ISO_8859_5=ISO-8859-5 ISO_8859_6=ISO-8859-6 ISO_8859_7=ISO-8859-7 ISO_8859_8=ISO-8859-8 \
    WIN866=866 WIN874=874 WIN1250=1250 WIN1251=1251 WIN1252=1252 WIN1253=1253 WIN1254=1254 WIN1255=1255 WIN1256=1256 \
    WIN1257=1257 WIN1258=1258 KOI8R=KOI8-R KOI8U=KOI8-U GBK=GBK GB18030=gb18030 EUC_CN=GB2312 BIG5=Big5 \
    SJIS=Shift_JIS EUC_JP=EUC-JP UHC=EUC-KR EUC_KR=EUC-KR EUC_TW= JOHAB=";

impl SqlDialect {
    /// Going by what the dump's opening mentions.
    pub fn of(bytes: &[u8]) -> Self {
        let head = &bytes[..bytes.len().min(8 << 10)];
        let has_any =
            |marks: &[&str]| marks.iter().any(|mark| memchr::memmem::find(head, mark.as_bytes()).is_some());
        let standard =
            ["PostgreSQL", "client_encoding", "standard_conforming", "PRAGMA ", "[dbo].", "\nGO\r", "\nGO\n"];
        if has_any(&standard) && !has_any(&["/*!", "ENGINE=", "INTO `"]) {
            Self::Standard
        } else {
            Self::MySql
        }
    }

    fn charsets(self) -> &'static [Charset] {
        fn parse(rows: &'static str) -> Vec<Charset> {
            let rows = rows.split(' ').filter_map(|row| row.split_once('='));
            rows.map(|(name, ours)| Charset {
                name,
                encoding: Some(ours).filter(|ours| !ours.is_empty()).and_then(|ours| ours.parse().ok()),
            })
            .collect()
        }
        static CHARSETS: LazyLock<[Vec<Charset>; 2]> = LazyLock::new(|| [MYSQL, POSTGRESQL].map(parse));
        &CHARSETS[self as usize]
    }

    pub fn charset(self, name: &[u8]) -> Option<Charset> {
        fn squeezed(name: &[u8]) -> impl Iterator<Item = u8> {
            name.iter().filter(|byte| byte.is_ascii_alphanumeric()).map(u8::to_ascii_lowercase)
        }
        self.charsets().iter().copied().find(|known| squeezed(known.name.as_bytes()).eq(squeezed(name)))
    }

    /// The name under which a client can send text in `encoding`, or in the wider one that reads it alike.
    pub fn name_for(self, encoding: Encoding) -> Option<&'static str> {
        let mut alike = std::iter::successors(Some(encoding), |narrow| narrow.wider())
            .filter(|it| it.is_ascii_compatible());
        alike.find_map(|wanted| {
            self.charsets().iter().find(|it| it.encoding == Some(wanted)).map(|it| it.name)
        })
    }
}

impl Charset {
    pub fn is_binary(self) -> bool {
        self.name == "binary"
    }

    /// Whether no character would be stored as `?`. A set that we lack is not known to lose any.
    pub fn holds(self, text: &str) -> bool {
        // MySQL's `utf8` stops at three bytes, so it has no emoji.
        let encoding =
            if matches!(self.name, "utf8" | "utf8mb3") { Some(Encoding::UCS_2BE) } else { self.encoding };
        encoding
            .is_none_or(|encoding| text.chars().all(|c| c.is_ascii() || encoding.encode_char(c).is_some()))
    }
}
