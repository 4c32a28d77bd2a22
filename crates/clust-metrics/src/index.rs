//! What all indices share: a name and a direction.

/// Which values of an index are better.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    /// Higher is better.
    Higher,
    /// Lower is better.
    Lower,
}

impl Direction {
    /// Whether `score` is strictly better than `other`.
    pub fn prefers(self, score: f64, other: f64) -> bool {
        match self {
            Self::Higher => score > other,
            Self::Lower => score < other,
        }
    }
}

/// Declares an enum of indices from lines of `Variant = "name", Direction;`.
macro_rules! indices {
    (
        $(#[$doc:meta])* $family:ident {
            $($(#[$variant_doc:meta])* $variant:ident = $name:literal, $direction:ident;)*
        }
    ) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum $family {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $family {
            /// Every index of this kind.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The name by which it is printed and parsed.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            /// Which values are better.
            pub fn direction(self) -> $crate::Direction {
                match self {
                    $(Self::$variant => $crate::Direction::$direction,)*
                }
            }
        }

        impl std::fmt::Display for $family {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.pad(self.name())
            }
        }

        impl std::str::FromStr for $family {
            type Err = clust_core::Error;

            fn from_str(text: &str) -> Result<Self, Self::Err> {
                let name = text.to_ascii_lowercase().replace('-', "_");
                Self::ALL.iter().copied().find(|index| index.name() == name).ok_or_else(|| {
                    let expected = format!("one of {}", [$($name),*].join(", "));
                    Self::Err::parameter("the index", format!("{text:?}"), expected)
                })
            }
        }
    };
}

pub(crate) use indices;
