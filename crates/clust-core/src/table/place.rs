//! Finds the columns that hold places on Earth.

use super::{Column, ColumnType};

/// The positions of latitude and longitude, if exactly one column of numbers is named as each.
///
/// A name counts if one of its words is `latitude` or `lat`, or `longitude`, `lon`, `lng` or `long`.
///
/// ```
/// use clust_core::table::{Column, ColumnType, find_place};
///
/// let columns = ["Pickup Lng", "plate", "pickupLat"].map(|name| Column::new(name, ColumnType::Interval));
/// assert_eq!(find_place(&columns), Some([2, 0]));
/// assert_eq!(find_place(&columns[..2]), None);
/// ```
pub fn find_place(columns: &[Column]) -> Option<[usize; 2]> {
    let only = |names: &[&str]| {
        let is_named = |column: &Column| words(column.name()).any(|word| names.contains(&&*word));
        let numeric = (0..columns.len()).filter(|&at| columns[at].kind() == ColumnType::Interval);
        let mut found = numeric.filter(|&at| is_named(&columns[at]));
        found.next().filter(|_| found.next().is_none())
    };
    let place = [only(&["latitude", "lat"])?, only(&["longitude", "lon", "lng", "long"])?];
    (place[0] != place[1]).then_some(place)
}

/// In lower case, parted by anything but letters, and before a capital that follows a small letter.
fn words(name: &str) -> impl Iterator<Item = String> {
    let letters: Vec<char> = name.chars().collect();
    let is_joined = |a: &char, b: &char| {
        a.is_alphabetic() && b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase())
    };
    let words = letters.chunk_by(is_joined).map(|word| String::from_iter(word).to_lowercase());
    words.collect::<Vec<_>>().into_iter()
}
