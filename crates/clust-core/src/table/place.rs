//! Finds the columns that hold places on Earth, and averages them.

use super::{Column, ColumnType, Table};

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

/// Each group's latitude and longitude, in degrees: where its places' mean in space points to.
///
/// `group(row)` gives a row's group, which may be none of these, and its weight.
/// `None` if a value is out of range.
pub fn place_centres(
    table: &Table,
    columns: [usize; 2],
    n_groups: usize,
    group: impl Fn(usize) -> (usize, f64),
) -> Option<Vec<[f64; 2]>> {
    let mut sums = vec![[0.0; 3]; n_groups];
    for (row, cells) in table.rows().enumerate() {
        let (place, (group, weight)) = (columns.map(|at| cells[at]), group(row));
        if place[0].abs() > 90.0 || place[1].abs() > 360.0 {
            return None;
        }
        if let Some(sums) = sums.get_mut(group).filter(|_| !(place[0] + place[1]).is_nan()) {
            let [north, east] = place.map(|angle| angle.to_radians().sin_cos());
            let parts = [north.1 * east.1, north.1 * east.0, north.0];
            sums.iter_mut().zip(parts).for_each(|(sum, part)| *sum += weight * part);
        }
    }
    let place = |[x, y, z]: [f64; 3]| [z.atan2(x.hypot(y)), y.atan2(x)].map(f64::to_degrees);
    Some(sums.into_iter().map(place).collect())
}

/// The longitude's column, if the table has places, and the true centre of each group whose
/// longitudes span over half the globe. Across the date line, a plain mean would be far off.
pub fn wrapped_longitudes(
    table: &Table,
    n_groups: usize,
    group: impl Fn(usize) -> (usize, f64),
) -> Option<(usize, Vec<Option<f64>>)> {
    let columns = find_place(table.columns())?;
    let mut spans = vec![(f64::INFINITY, f64::NEG_INFINITY); n_groups];
    for (row, cell) in table.cells(columns[1]).enumerate() {
        if let Some(span) = spans.get_mut(group(row).0) {
            *span = (span.0.min(cell), span.1.max(cell));
        }
    }
    let centres = place_centres(table, columns, n_groups, group)?.into_iter().zip(spans);
    let wrapped = centres.map(|(centre, (low, high))| (high - low > 180.0).then_some(centre[1]));
    Some((columns[1], wrapped.collect()))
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
