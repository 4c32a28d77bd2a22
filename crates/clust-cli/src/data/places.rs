//! Finding latitude and longitude among a file's columns.

use anyhow::{Result, bail};
use clust_io::Input;

use crate::console::list;

/// The words that mark each, and the words that do so even inside another.
const NAMES: [(&[&str], &str); 2] =
    [(&["lat"], "latitude"), (&["lon", "lng", "long"], "longitude")];

/// 0 for the name of a latitude, and 1 for that of a longitude.
pub(super) fn coordinate(name: &str) -> Option<usize> {
    let name = name.to_lowercase();
    NAMES.iter().position(|(short, long)| {
        name.contains(long)
            || name.split(|letter: char| !letter.is_alphabetic()).any(|word| short.contains(&word))
    })
}

/// Latitude and longitude among `candidates`, by name. `None` if no name tells, so that their
/// order must.
pub(super) fn find(input: &Input, candidates: &[usize]) -> Result<Option<[usize; 2]>> {
    let name = |at: usize| input.columns()[at].name();
    let named = [0, 1].map(|which| {
        candidates
            .iter()
            .copied()
            .filter(|&at| coordinate(name(at)) == Some(which))
            .collect::<Vec<_>>()
    });
    let other = |known: usize| candidates[usize::from(candidates[0] == known)];
    Ok(match (&named[0][..], &named[1][..]) {
        (&[latitude], &[longitude]) => Some([latitude, longitude]),
        (&[latitude], []) if candidates.len() == 2 => Some([latitude, other(latitude)]),
        ([], &[longitude]) if candidates.len() == 2 => Some([other(longitude), longitude]),
        ([], []) => None,
        _ => bail!(
            "cannot tell one latitude and one longitude from {}; give --columns LATITUDE,LONGITUDE",
            list(named.concat().into_iter().map(|at| format!("{:?}", name(at))))
        ),
    })
}
