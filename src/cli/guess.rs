//! The options that steer a guess at an encoding.

use crate::{codec::Requested, detect::Hints, language::Languages, settings::Settings};

#[derive(clap::Args)]
pub struct GuessArgs {
    /// Favour these languages when guessing, such as ja,zh
    #[arg(long, value_name = "LANGS")]
    lang: Option<Languages>,

    /// Guess among these encodings only, such as GBK,Big5,UTF-8
    #[arg(long, value_name = "ENCS", value_delimiter = ',')]
    only: Vec<Requested>,

    /// The HTTP header that the file came with, such as 'text/html; charset=gbk'
    #[arg(long, value_name = "HEADER", value_parser = mime_type)]
    content_type: Option<String>,
}

/// Takes the header's value, with or without its name.
fn mime_type(header: &str) -> Result<String, &'static str> {
    let named = header.split_once(':').filter(|(name, _)| name.eq_ignore_ascii_case("content-type"));
    let value = named.map_or(header, |(_, value)| value);
    value
        .parse::<data_url::mime::Mime>()
        .map(|_| value.to_owned())
        .or(Err("expected a MIME type, such as 'text/html; charset=gbk'"))
}

impl GuessArgs {
    /// The settings that these options and `-e` make.
    pub fn settings(&self, encoding: Option<Requested>) -> Settings {
        Settings { hints: self.hints(), encoding, ..Settings::default() }
    }

    /// The hints for `bytes`, with the encoding that overrides the guess if the user named one.
    pub fn hints_for(&self, bytes: &[u8], named: Option<Requested>) -> Hints {
        self.settings(named).hints_for(bytes)
    }

    fn hints(&self) -> Hints {
        // A name such as utf-16 stands for both byte orders.
        let both_orders = |requested: &Requested| {
            [requested.encoding, requested.for_reading(b"\xFE\xFF"), requested.for_reading(b"\0\0\xFE\xFF")]
        };
        Hints {
            languages: self.lang.unwrap_or_default(),
            only: itertools::Itertools::unique(self.only.iter().flat_map(both_orders)).collect(),
            content_type: self.content_type.clone(),
            ..Hints::default()
        }
    }
}

#[derive(clap::Args)]
pub struct EncodingArg {
    /// Read in this encoding instead of guessing
    #[arg(short, long, value_name = "ENC")]
    pub encoding: Option<Requested>,
}
