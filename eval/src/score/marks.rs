//! Comparing answers with the right ones.

use super::answer::Answer;
use crate::{groups::Task, sample::Sample};

/// How many characters of a text a miss shows.
const SHOWN: usize = 70;

pub struct Mark {
    pub is_right: bool,
    /// A wrong encoding that was not called ambiguous, or a change to anything but the right text.
    pub is_harmful: bool,
    /// The confidence given, and whether the text was right.
    pub claim: Option<(f64, bool)>,
    /// What went wrong; empty if nothing did.
    pub miss: String,
}

/// The marks of one group.
#[derive(Default)]
pub struct Score {
    /// One for each sample, or for each garbled row where rows are marked.
    pub marks: Vec<Mark>,
    /// One for each healthy row beside those.
    pub healthy_rows: Vec<Mark>,
}

impl Score {
    pub(super) fn new(task: Task, samples: &[Sample], answers: &[Answer]) -> Self {
        let mut score = Self::default();
        for (sample, answer) in samples.iter().zip(answers) {
            let input = String::from_utf8_lossy(&sample.input);
            let given = answer.text.as_deref().unwrap_or(&input);
            match task {
                Task::Detect | Task::DetectSurely | Task::DetectInTrees | Task::Strings => {
                    score.marks.push(mark_detection(task, sample, answer));
                }
                Task::Explain(_) => score.marks.push(Mark {
                    claim: answer.confidence.map(|confidence| (confidence, given == sample.text)),
                    ..mark_repair(sample, &answer.reason, [&input, &sample.text, given])
                }),
                Task::FixFile => {
                    score.marks.push(mark_file(sample, answer.is_flagged, [&input, &sample.text, given]));
                }
                Task::Rename { .. } => score.marks.push(mark_names(sample, [&input, &sample.text, given])),
                Task::FixRows(between) => {
                    for row @ [before, wanted, _] in rows([&input, &sample.text, given], between) {
                        let marks = if before == wanted { &mut score.healthy_rows } else { &mut score.marks };
                        marks.push(mark_repair(sample, "", row));
                    }
                }
            }
        }
        score
    }

    /// The percentage of the marks that are right.
    pub fn right(&self) -> f64 {
        100.0 * self.marks.iter().filter(|mark| mark.is_right).count() as f64 / self.marks.len() as f64
    }

    pub fn misses(&self) -> impl Iterator<Item = &Mark> {
        self.marks.iter().chain(&self.healthy_rows).filter(|mark| !mark.is_right)
    }
}

/// A text as it was given, as it should be, and as the program left it.
type Versions<'a> = [&'a str; 3];

fn rows<'a>(versions: Versions<'a>, between: &'a str) -> impl Iterator<Item = Versions<'a>> {
    let [before, wanted, after] = versions.map(|text| text.split(between));
    before.zip(wanted).zip(after.chain(std::iter::repeat(""))).map(|((a, b), c)| [a, b, c])
}

/// The part of `text` around the first place where it differs from `other`.
fn excerpt(text: &str, other: &str) -> String {
    let same = text.chars().zip(other.chars()).take_while(|(a, b)| a == b).count();
    let start = if text.chars().count() > SHOWN { same.saturating_sub(SHOWN / 2) } else { 0 };
    format!("{:?}", text.chars().skip(start).take(SHOWN).collect::<String>())
}

fn mark_detection(task: Task, sample: &Sample, answer: &Answer) -> Mark {
    let given = answer.text.as_deref().unwrap_or_default();
    let gives_text = given == sample.text;
    let is_right =
        gives_text && !(matches!(task, Task::DetectSurely | Task::DetectInTrees) && answer.is_ambiguous);
    let miss = || {
        let doubt = if answer.is_ambiguous { ", ambiguous" } else { "" };
        let (wanted, given) = (excerpt(&sample.text, given), excerpt(given, &sample.text));
        format!("{}: {wanted} read as {given} ({}{doubt})", sample.origin(), answer.reason)
    };
    Mark {
        is_right,
        is_harmful: !gives_text && !answer.is_ambiguous,
        claim: answer.confidence.map(|confidence| (confidence, gives_text)),
        miss: if is_right { String::new() } else { miss() },
    }
}

fn mark_repair(sample: &Sample, reason: &str, [before, wanted, after]: Versions) -> Mark {
    let (is_right, is_harmful) = (after == wanted, after != wanted && after != before);
    let miss = if is_harmful {
        let [before, after, wanted] =
            [(before, after), (after, wanted), (wanted, after)].map(|(a, b)| excerpt(a, b));
        format!("{}: {before} became {after}, not {wanted}. {reason}", sample.origin())
    } else if is_right {
        String::new()
    } else {
        format!("{}: {} was left, for {}", sample.origin(), excerpt(before, wanted), excerpt(wanted, before))
    };
    Mark { is_right, is_harmful, claim: None, miss }
}

/// A name that is left does no harm, even beside others that were mended.
fn mark_names(sample: &Sample, versions: Versions) -> Mark {
    let marks = rows(versions, "\n").map(|name| mark_repair(sample, "", name));
    marks.max_by_key(|mark| (mark.is_harmful, !mark.is_right)).expect("a list has a name")
}

/// Half a repair is a wrong one, and so is calling a healthy file garbled.
fn mark_file(sample: &Sample, is_flagged: bool, versions: Versions) -> Mark {
    let [before, wanted, after] = versions;
    let wrong: Vec<_> = rows(versions, "\n").filter(|[_, wanted, after]| wanted != after).collect();
    let miss = match wrong.first() {
        Some(&row) => format!("{} ({} lines are wrong)", mark_repair(sample, "", row).miss, wrong.len()),
        None => format!("{}: check is wrong about {}", sample.origin(), excerpt(before, "")),
    };
    let is_right = after == wanted && is_flagged == (before != wanted);
    Mark {
        is_right,
        is_harmful: !is_right && (after != before || before == wanted),
        claim: None,
        miss: if is_right { String::new() } else { miss },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether each mark is right, and whether it is harmful.
    fn marked(task: Task, sample: &Sample, answer: Answer) -> Vec<(bool, bool)> {
        let score = Score::new(task, std::slice::from_ref(sample), &[answer]);
        score.marks.iter().chain(&score.healthy_rows).map(|mark| (mark.is_right, mark.is_harmful)).collect()
    }

    fn gave(text: &str) -> Answer {
        Answer { text: Some(text.into()), is_flagged: true, ..Answer::default() }
    }

    #[test]
    fn half_a_repair_harms_a_file_and_none_does_not() {
        let sample = Sample::new("fr", &[], "Ã©\nÃ¨", "é\nè".into());
        assert_eq!(marked(Task::FixFile, &sample, gave("é\nè")), [(true, false)]);
        assert_eq!(marked(Task::FixFile, &sample, gave("é\nÃ¨")), [(false, true)]);
        assert_eq!(marked(Task::FixFile, &sample, gave("Ã©\nÃ¨")), [(false, false)]);
    }

    #[test]
    fn a_false_alarm_harms_a_healthy_file() {
        assert_eq!(marked(Task::FixFile, &Sample::healthy("fr", "é".into()), gave("é")), [(false, true)]);
    }

    #[test]
    fn garbled_and_healthy_rows_are_marked_apart() {
        let sample = Sample::new("fr", &[], "à\nÃ©\nÃ¨", "à\né\nè".into());
        let marks = marked(Task::FixRows("\n"), &sample, gave("ŕ\né\nÃ¨"));
        assert_eq!(marks, [(true, false), (false, false), (false, true)]);
    }

    #[test]
    fn doubt_excuses_a_wrong_encoding_and_spoils_a_sure_one() {
        let sample = Sample::new("fr", &["windows-1252"], [0xE8], "è".into());
        let unsure = |text| Answer { is_ambiguous: true, ..gave(text) };
        assert_eq!(marked(Task::Detect, &sample, gave("č")), [(false, true)]);
        assert_eq!(marked(Task::Detect, &sample, unsure("č")), [(false, false)]);
        assert_eq!(marked(Task::Detect, &sample, unsure("è")), [(true, false)]);
        assert_eq!(marked(Task::DetectSurely, &sample, unsure("è")), [(false, false)]);
    }
}
