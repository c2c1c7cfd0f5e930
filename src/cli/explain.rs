//! `mojiscope explain`: the best reading of pasted text, bytes or code points.

use std::{
    ffi::OsString,
    io::{self, IsTerminal, Read, Write},
};

use anyhow::{Context, anyhow, bail};
use itertools::Itertools;
use serde_json::json;

use super::{
    Status,
    guess::GuessArgs,
    options::{Format, FormatArg},
    output::{self, rounded},
};
use crate::{
    analysis::Analysis,
    codec::{Encoding, Requested},
    detect::Hints,
    findings::{Code, Examiner, Finding, Quoting},
    layout::explanation as report,
    layout::{hex, write_ansi},
    progress::Progress,
    recover::{self, Explanation, MAX_LEN},
    settings::Settings,
    source::Source,
    typed::parse_hex,
    unicode::Facts,
};

/// Where long sentences are wrapped.
const WIDTH: usize = 100;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mojiscope explain '浣犲ソ'
  mojiscope explain '/search?q=%CC%EC%C6%F8'
  mojiscope explain --hex 'B3 6F AF 5A A4 F5 A8 AE'
  mojiscope explain U+1F004")]
pub struct Args {
    /// Garbled or escaped text, or code points such as U+1F004 [default: standard input]
    #[arg(value_name = "TEXT")]
    words: Vec<OsString>,

    /// Bytes in place of text, such as 'C4 E3 BA C3'
    #[arg(long, value_name = "BYTES", conflicts_with = "words")]
    hex: Option<String>,

    /// The encoding of the bytes, raw or escaped, in place of a guess
    #[arg(short, long, value_name = "ENC")]
    encoding: Option<Requested>,

    #[command(flatten)]
    guess: GuessArgs,

    #[command(flatten)]
    format: FormatArg,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let (input, explanation) = explain(args)?;
    let (findings, mut out) = (findings(&explanation), output::stdout());
    match args.format.format {
        Format::Json => output::json_line(&mut out, &record(&input, &explanation, &findings))?,
        Format::Text => {
            report::lines(&input, &explanation, &findings, WIDTH)
                .iter()
                .try_for_each(|line| write_ansi(&mut out, line))?;
        }
    }
    out.flush()?;
    Ok(Status::Fine)
}

/// What else `check` says of the text as a file, whose first line may name its reader: a BOM before `#!`, or a CR after it.
fn findings(explanation: &Explanation) -> Vec<Finding> {
    let source = Source::from_bytes(explanation.text.clone().into_bytes());
    // The explanation has the other findings already, or they are about bytes that the text no longer has.
    let codes = vec![
        Code::BomBreaksShebang,
        Code::BomBreaksPhp,
        Code::CrlfShebang,
        Code::CrlfBreaksReader,
        Code::SpaceBeforePhp,
        Code::SpaceAfterPhp,
        Code::SpaceBeforeXml,
        Code::ControlBreaksReader,
    ];
    let settings = Settings { encoding: Some(Encoding::UTF_8.into()), codes, ..Settings::default() };
    Examiner::new(&Analysis::new(source.into(), None, settings.into(), &Progress::default()))
        .whole_file()
        .to_vec()
}

/// The input as it is echoed, and its explanation.
fn explain(args: &Args) -> anyhow::Result<(String, Explanation)> {
    let hints = |bytes: &[u8]| -> Hints { args.guess.hints_for(bytes, args.encoding) };
    if let Some(typed) = &args.hex {
        let bytes = parse_hex(typed).map_err(|reason| anyhow!("--hex: {reason}"))?;
        return Ok((typed.clone(), recover::explain_bytes(&bytes, &hints(&bytes))?));
    }
    let is_piped = args.words.is_empty() || args.words == ["-"];
    let bytes = if is_piped {
        read_stdin(args.words.is_empty())?
    } else {
        args.words.join(" ".as_ref()).into_encoded_bytes()
    };

    // Piped bytes may be UTF-16, or have shifts, and still be valid UTF-8. An argument was text in the terminal.
    let is_text = |text: &&str| {
        !is_piped
            || (crate::codec::first_nul_or_shift(text.as_bytes()).is_none()
                && (args.encoding.is_none() || text.is_ascii()))
    };
    let Some(text) = str::from_utf8(&bytes).ok().filter(is_text) else {
        let explanation = recover::explain_bytes(&bytes, &hints(&bytes))?;
        return Ok((hex(&bytes), explanation));
    };
    // The line end that `echo` adds is no part of the question.
    let line =
        text.strip_suffix('\n').filter(|_| is_piped).map(|line| line.strip_suffix('\r').unwrap_or(line));
    let text = line.unwrap_or(text);
    let explanation = match code_points(text).filter(|_| text.len() <= MAX_LEN) {
        Some(codes) => characters(&codes)?,
        None => recover::explain(text, &hints(&bytes))?,
    };
    Ok((text.to_owned(), explanation))
}

/// Reads just past the limit, so that an endless pipe is refused at once.
fn read_stdin(is_implied: bool) -> anyhow::Result<Vec<u8>> {
    if is_implied && io::stdin().is_terminal() {
        bail!("give some text, a code point or --hex bytes, or pipe text in; --help has examples");
    }
    let mut bytes = Vec::new();
    io::stdin()
        .take((MAX_LEN + "\r\n".len() + 1) as u64)
        .read_to_end(&mut bytes)
        .context("standard input")?;
    Ok(bytes)
}

/// The numbers in `U+4E2D U+6587`, if the text is nothing else.
fn code_points(text: &str) -> Option<Vec<u32>> {
    let words = text.split(|c: char| c.is_whitespace() || c == ',').filter(|word| !word.is_empty());
    let codes = words.map(|word| {
        let digits = word.strip_prefix("U+").or_else(|| word.strip_prefix("u+"))?;
        u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    });
    codes.collect::<Option<Vec<_>>>().filter(|codes| !codes.is_empty())
}

/// Two surrogates in a row are taken as the pair that they make. One alone is no text, and is described.
fn characters(codes: &[u32]) -> anyhow::Result<Explanation> {
    let mut units = Vec::new();
    for &code in codes {
        match (u16::try_from(code), char::from_u32(code)) {
            (Ok(unit), _) => units.push(unit),
            (_, Some(c)) => units.extend_from_slice(c.encode_utf16(&mut [0; 2])),
            _ => bail!("U+{code:X} is past U+10FFFF, the last code point"),
        }
    }
    let (text, halves): (String, Vec<_>) = char::decode_utf16(units).partition_result();
    let losses = halves
        .iter()
        .map(std::char::DecodeUtf16Error::unpaired_surrogate)
        .unique()
        .map(describe_surrogate)
        .collect();
    Ok(Explanation { losses, ..Explanation::of_sound(text) })
}

fn describe_surrogate(half: u16) -> String {
    let (which, partner) =
        if half < 0xDC00 { ("high", "U+DC00 to U+DFFF after") } else { ("low", "U+D800 to U+DBFF before") };
    let bytes = hex(&[0xED, 0x80 | (half >> 6 & 0x3F) as u8, 0x80 | (half & 0x3F) as u8]);
    format!(
        "U+{half:04X} is a {which} surrogate (Cs), half of a UTF-16 pair and no character; it needs one of {partner} it. \
         Written like UTF-8 it is {bytes}, which is invalid"
    )
}

fn record<'a>(input: &'a str, explanation: &'a Explanation, findings: &[Finding]) -> impl serde::Serialize {
    #[derive(serde::Serialize)]
    struct Record<'a> {
        input: &'a str,
        text: &'a str,
        filled: &'a str,
        steps: Vec<serde_json::Value>,
        confidence: f64,
        alternatives: Vec<serde_json::Value>,
        losses: &'a [String],
        oddities: Vec<serde_json::Value>,
        findings: Vec<serde_json::Value>,
        characters: Vec<serde_json::Value>,
    }
    let steps = explanation
        .steps
        .iter()
        .map(|step| json!({"description": step.description, "bytes": hex(&step.bytes), "text": step.text}));
    let alternatives = explanation.alternatives.iter().map(|other| {
        json!({"text": other.text, "description": other.description, "confidence": rounded(other.confidence)})
    });
    let plain = explanation.plain().map(|text| json!({"text": text, "description": "the plain form", "confidence": rounded(explanation.confidence)}));
    let oddities = explanation.oddities.iter().map(|oddity| {
        json!({"offset": oddity.span.start, "kind": oddity.noun(), "text": oddity.found, "plain": oddity.plain, "description": oddity.to_string()})
    });
    let findings =
        findings.iter().map(|it| json!({"code": it.code.name(), "message": it.message(Quoting::Allowed)}));
    let characters = report::listed(explanation).into_iter().map(|c| {
        let facts = Facts::of(c);
        json!({
            "character": c,
            "code_point": format!("U+{:04X}", u32::from(c)),
            "name": facts.name,
            "plane": facts.plane,
            "block": facts.block,
            "script": facts.script,
            "category": facts.category,
            "width": facts.width.to_string(),
            "utf8": report::utf8(c),
            "utf16": report::utf16(c),
        })
    });
    Record {
        input,
        text: &explanation.text,
        filled: &explanation.filled,
        steps: steps.collect(),
        confidence: rounded(explanation.confidence),
        alternatives: plain.into_iter().chain(alternatives).collect(),
        losses: &explanation.losses,
        oddities: oddities.collect(),
        findings: findings.collect(),
        characters: characters.collect(),
    }
}
