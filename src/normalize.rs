//! Unicode normalization, one cluster at a time.

use unicode_normalization::{
    IsNormalized, UnicodeNormalization, char as properties, is_nfc_quick, is_nfd_quick, is_nfkc_quick,
    is_nfkd_quick,
};

use crate::codec::{Unit, UnitKind, Units};

/// The most characters in a cluster that is normalized. Unicode's stream-safe format allows 31.
pub const MAX_CLUSTER: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Form {
    Nfc,
    Nfd,
    Nfkc,
    Nfkd,
}

impl Form {
    /// Whether nothing before `c` can combine or change places with it, so that text may be cut there.
    pub fn opens_cluster(self, c: char) -> bool {
        let mut first = None;
        let note = |part| _ = first.get_or_insert(part);
        match self {
            Self::Nfc | Self::Nfd => properties::decompose_canonical(c, note),
            Self::Nfkc | Self::Nfkd => properties::decompose_compatible(c, note),
        }
        let first = first.unwrap_or(c);
        properties::canonical_combining_class(first) == 0
            && is_nfc_quick([first].into_iter()) != IsNormalized::Maybe
    }

    /// Whether a cluster that is only `c` stays as it is.
    pub fn keeps(self, c: char) -> bool {
        let alone = [c].into_iter();
        let verdict = match self {
            Self::Nfc => is_nfc_quick(alone),
            Self::Nfd => is_nfd_quick(alone),
            Self::Nfkc => is_nfkc_quick(alone),
            Self::Nfkd => is_nfkd_quick(alone),
        };
        verdict == IsNormalized::Yes && self.opens_cluster(c)
    }

    pub fn apply(self, cluster: &[char], normal: &mut Vec<char>) {
        let cluster = cluster.iter().copied();
        match self {
            Self::Nfc => normal.extend(cluster.nfc()),
            Self::Nfd => normal.extend(cluster.nfd()),
            Self::Nfkc => normal.extend(cluster.nfkc()),
            Self::Nfkd => normal.extend(cluster.nfkd()),
        }
    }
}

/// The next character, and the units after it, if it belongs to the cluster before it.
pub fn mark_after(mut units: Units<'_>, form: Form) -> Option<(Unit, Units<'_>)> {
    let unit = units.find(|unit| !matches!(unit.kind, UnitKind::Shift(_)))?;
    (!form.opens_cluster(unit.char()?)).then_some((unit, units))
}
