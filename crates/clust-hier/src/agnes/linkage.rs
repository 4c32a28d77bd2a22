//! The ways to measure between clusters.

use std::fmt::{self, Display};
use std::str::FromStr;

use clust_core::Error;
use clust_core::hierarchy::CentreRule;
use serde::{Deserialize, Serialize};

/// How far apart two clusters are.
///
/// The last three need Euclidean points, and take any other dissimilarities than points'
/// to be Euclidean distances.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Linkage {
    /// The least distance between their rows.
    Single,
    /// The greatest.
    Complete,
    /// The mean (UPGMA).
    Average,
    /// The mean of the distances of the two parts that were merged (WPGMA).
    Weighted,
    /// The distance between their means (UPGMC). Heights can fall.
    Centroid,
    /// Likewise, but a merged centre is the midpoint of its parts' (WPGMC). Heights can fall.
    Median,
    /// The root of twice the rise in the sum of squares.
    Ward,
}

impl Linkage {
    /// Every linkage.
    pub const ALL: [Self; 7] = [
        Self::Single,
        Self::Complete,
        Self::Average,
        Self::Weighted,
        Self::Centroid,
        Self::Median,
        Self::Ward,
    ];

    /// Set for the linkages that work on squared distances.
    pub(super) fn rule(self) -> Option<CentreRule> {
        match self {
            Self::Ward => Some(CentreRule::Ward),
            Self::Centroid => Some(CentreRule::Centroid),
            Self::Median => Some(CentreRule::Median),
            _ => None,
        }
    }

    /// Whether a merge never brings a cluster closer, so that any two mutually nearest
    /// clusters can be merged early.
    pub(super) fn is_monotone(self) -> bool {
        !matches!(self, Self::Centroid | Self::Median)
    }
}

/// Lance and Williams's (1967) distance from any cluster to the merger of two.
#[derive(Clone, Copy)]
pub(super) struct Update {
    pub(super) linkage: Linkage,
    pub(super) sizes: [f64; 2],
    /// The distance between the two.
    pub(super) between: f64,
}

impl Update {
    /// For a cluster of `size` rows, at distances `a` and `b` from the two.
    #[inline(always)]
    pub(super) fn apply(&self, a: f64, b: f64, size: f64) -> f64 {
        let ([n_a, n_b], between) = (self.sizes, self.between);
        let merged = n_a + n_b;
        let distance = match self.linkage {
            Linkage::Single => {
                if a < b {
                    a
                } else {
                    b
                }
            }
            Linkage::Complete => {
                if a > b {
                    a
                } else {
                    b
                }
            }
            Linkage::Average => (n_a * a + n_b * b) / merged,
            Linkage::Weighted => (a + b) / 2.0,
            Linkage::Centroid => (n_a * a + n_b * b - n_a * n_b * between / merged) / merged,
            Linkage::Median => (a + b) / 2.0 - between / 4.0,
            Linkage::Ward => {
                ((n_a + size) * a + (n_b + size) * b - size * between) / (merged + size)
            }
        };
        if distance > 0.0 { distance } else { 0.0 }
    }
}

/// Evaluates `$body` with the commonest linkages as constants of `$update`, so that its loops
/// have no branch and become vector code.
macro_rules! specialised {
    (|$update:ident| $body:expr) => {
        specialised!(@match $update, $body, Average Complete Weighted Ward)
    };
    (@match $update:ident, $body:expr, $($linkage:ident)*) => {
        match $update.linkage {
            $(Linkage::$linkage => {
                let $update = Update { linkage: Linkage::$linkage, ..$update };
                $body
            })*
            _ => $body,
        }
    };
}
pub(super) use specialised;

impl Display for Linkage {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&format!("{self:?}").to_lowercase())
    }
}

impl FromStr for Linkage {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found =
            Self::ALL.into_iter().find(|known| known.to_string().eq_ignore_ascii_case(text));
        found.ok_or_else(|| {
            let names = Self::ALL.map(|known| known.to_string()).join(", ");
            Error::parameter("linkage", format!("{text:?}"), format!("one of {names}"))
        })
    }
}
