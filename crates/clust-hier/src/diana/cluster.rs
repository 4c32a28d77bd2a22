//! One cluster and its split.
//!
//! Each member carries its summed distance to the others and its farthest one into the part
//! that it ends in. Only those whose record no longer serves are measured again, so splitting
//! off a few rows costs a few lines of distances.

use clust_core::distance::Dissimilarity;
use clust_core::{Control, Error, parallel};

/// The rows and the targets of a block.
const ROWS: usize = 16;
const TARGETS: usize = 256;

/// The members that a thread takes at a time after a move.
const CHUNK: usize = 4096;

/// A sum that has shrunk by this factor has lost too many digits to the subtractions.
const SHRINKAGE: f64 = 64.0;

/// Up to this size a cluster is measured afresh, so that equal sums tie exactly.
const SMALL: usize = 32;

#[derive(Clone, Copy, Default)]
struct Member {
    row: usize,
    /// The sum of its distances to the other members, now and before any subtraction.
    sum: f64,
    full_sum: f64,
    /// A ceiling on those distances, and the row at that distance if it is still a member.
    reach: f64,
    farthest: Option<usize>,
}

pub(super) struct Cluster {
    /// By ascending row.
    members: Vec<Member>,
    pub(super) diameter: f64,
}

impl Cluster {
    pub(super) fn of_all(source: &dyn Dissimilarity, control: &Control) -> Result<Self, Error> {
        let members = (0..source.n_rows()).map(|row| Member { row, ..Member::default() });
        let mut cluster = Self { members: members.collect(), diameter: 0.0 };
        cluster.measure(&cluster.rows(), source, control)?;
        Ok(cluster)
    }

    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    pub(super) fn first_row(&self) -> usize {
        self.members[0].row
    }

    pub(super) fn rows(&self) -> Vec<usize> {
        self.members.iter().map(|member| member.row).collect()
    }

    /// The splinter group and the rest. There must be two members or more.
    pub(super) fn split(
        self,
        source: &dyn Dissimilarity,
        control: &Control,
    ) -> Result<[Self; 2], Error> {
        let (rows, sums): (Vec<usize>, Vec<f64>) =
            self.members.iter().map(|m| (m.row, m.sum)).unzip();
        let (has_moved, to_splinter) = splinter(&*source.select(&rows), &sums, control)?;
        let mut parts = [Vec::new(), Vec::new()];
        for (at, mut member) in self.members.into_iter().enumerate() {
            if has_moved[at] {
                (member.sum, member.full_sum) = (to_splinter[at], to_splinter[at]);
            } else {
                member.sum -= to_splinter[at];
            }
            let is_on_same_side = |row: &usize| {
                rows.binary_search(row).is_ok_and(|other| has_moved[other] == has_moved[at])
            };
            member.farthest = member.farthest.filter(is_on_same_side);
            parts[usize::from(!has_moved[at])].push(member);
        }
        let [moved, rest] = parts;
        Ok([Self::of_part(moved, source, control)?, Self::of_part(rest, source, control)?])
    }

    fn of_part(
        members: Vec<Member>,
        source: &dyn Dissimilarity,
        control: &Control,
    ) -> Result<Self, Error> {
        let known = members.iter().filter(|member| member.farthest.is_some());
        let diameter = known.fold(0.0, |diameter, member| member.reach.max(diameter));
        let mut cluster = Self { members, diameter };
        if cluster.len() == 1 {
            return Ok(cluster);
        }
        let is_worn =
            |member: &Member| member.sum * SHRINKAGE < member.full_sum || cluster.len() <= SMALL;
        let (worn, mut doubtful): (Vec<usize>, Vec<usize>) =
            (0..cluster.len()).partition(|&at| is_worn(&cluster.members[at]));
        doubtful.retain(|&at| cluster.members[at].reach > diameter);
        doubtful.sort_unstable_by_key(|&at| (cluster.members[at].reach.to_bits(), at));
        let own = source.select(&cluster.rows());
        cluster.measure(&worn, &*own, control)?;
        // The highest ceilings go first, since the diameter that they find may clear the rest.
        let mut batch = 4;
        while doubtful.last().is_some_and(|&at| cluster.members[at].reach > cluster.diameter) {
            let highest = doubtful.split_off(doubtful.len().saturating_sub(batch));
            cluster.measure(&highest, &*own, control)?;
            batch = (2 * batch).min(64 * ROWS);
        }
        Ok(cluster)
    }

    /// Renews the records of the members at `places`. `own` holds the members' distances.
    fn measure(
        &mut self,
        places: &[usize],
        own: &dyn Dissimilarity,
        control: &Control,
    ) -> Result<(), Error> {
        let is_small = parallel::is_small(places.len() * self.len());
        let bands = places.chunks(if is_small { usize::MAX } else { ROWS });
        let outcomes = parallel::map(bands, |places| survey(places, own, control));
        let surveys = outcomes.into_iter().collect::<Result<Vec<_>, Error>>()?;
        for (&at, (sum, reach, farthest)) in places.iter().zip(surveys.into_iter().flatten()) {
            let (row, farthest) = (self.members[at].row, Some(self.members[farthest].row));
            self.members[at] = Member { row, sum, full_sum: sum, reach, farthest };
            self.diameter = self.diameter.max(reach);
        }
        Ok(())
    }
}

/// For each of `rows`: the sum of its distances, the greatest, and the last target that far.
fn survey(
    rows: &[usize],
    own: &dyn Dissimilarity,
    control: &Control,
) -> Result<Vec<(f64, f64, usize)>, Error> {
    let mut found = vec![(0.0, 0.0, 0); rows.len()];
    let mut block = vec![0.0; ROWS.min(rows.len()) * TARGETS.min(own.n_rows())];
    for (rows, found) in rows.chunks(ROWS).zip(found.chunks_mut(ROWS)) {
        for targets in parallel::ranges(own.n_rows(), TARGETS) {
            control.check()?;
            let block = &mut block[..rows.len() * targets.len()];
            own.fill(rows, targets.clone(), block)?;
            control.level().vectorize(
                #[inline(always)]
                || {
                    for (line, found) in block.chunks_exact(targets.len()).zip(&mut *found) {
                        let top = line.iter().fold(0, |top, x| (x.to_bits() as i64).max(top));
                        let top = f64::from_bits(top as u64);
                        found.0 += sum(line);
                        if top >= found.1 {
                            let at = line.iter().rposition(|&x| x == top).unwrap_or(0);
                            (found.1, found.2) = (top, targets.start + at);
                        }
                    }
                },
            );
        }
    }
    Ok(found)
}

/// In a fixed order that suits vectors.
#[inline(always)]
fn sum(values: &[f64]) -> f64 {
    let ((runs, rest), mut sums) = (values.as_chunks::<16>(), [0.0; 16]);
    for run in runs {
        sums.iter_mut().zip(run).for_each(|(sum, value)| *sum += value);
    }
    sums.iter().chain(rest).sum()
}

/// Which members form the splinter group, and each member's summed distance to that group.
fn splinter(
    own: &dyn Dissimilarity,
    sums: &[f64],
    control: &Control,
) -> Result<(Vec<bool>, Vec<f64>), Error> {
    let len = sums.len();
    let (mut has_moved, mut to_splinter, mut line) =
        (vec![false; len], vec![0.0; len], vec![0.0; len]);
    let mut next = (1..len).fold(0, |best, at| if sums[at] > sums[best] { at } else { best });
    for n_moved in 1..len {
        control.check()?;
        has_moved[next] = true;
        let (n_moved, n_others) = (n_moved as f64, (len - n_moved - 1) as f64);
        let chunks = parallel::ranges(len, CHUNK)
            .zip(line.chunks_mut(CHUNK).zip(to_splinter.chunks_mut(CHUNK)));
        let bests = parallel::map(chunks, |(targets, (line, to_splinter))| {
            own.fill(&[next], targets.clone(), line)?;
            let members = sums[targets.clone()].iter().zip(&has_moved[targets.clone()]);
            Ok(control.level().vectorize(
                #[inline(always)]
                || {
                    let mut best = 0;
                    for ((cell, near), (sum, &has_moved)) in
                        line.iter_mut().zip(to_splinter).zip(members)
                    {
                        *near += *cell;
                        // The difference of the two means, times both counts.
                        let gain = (sum - *near) * n_moved - *near * n_others;
                        *cell = if has_moved { 0.0 } else { gain };
                        // Positive numbers order as their bits do, and negative ones lose to 0.
                        best = (cell.to_bits() as i64).max(best);
                    }
                    (best, targets)
                },
            ))
        });
        let bests = bests.into_iter().collect::<Result<Vec<_>, Error>>()?;
        let (best, targets) = bests.into_iter().min_by_key(|found| -found.0).unwrap_or_default();
        if best == 0 || n_others == 0.0 {
            break;
        }
        let at = line[targets.clone()].iter().position(|gain| gain.to_bits() as i64 == best);
        next = targets.start + at.unwrap_or(0);
    }
    Ok((has_moved, to_splinter))
}
