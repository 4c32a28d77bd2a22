//! The dendrogram, HDBSCAN's condensed tree and COBWEB's concepts.

use std::cmp::Reverse;
use std::collections::HashMap;

use clust::{CobwebModel, HdbscanModel, Hierarchy, NOISE};

use crate::Figure;
use crate::palette::{GREY, INK};
use crate::plot::{Axis, LARGE, Plot, Ticks};
use crate::scene::Scene;
use crate::text::{count, shortened, whole};

/// As many leaves as can carry a name.
const NAMED_LEAVES: usize = 60;
const MAX_BRANCHES: usize = 500;

pub(super) fn dendrogram(scene: &Scene<'_>, model: &Hierarchy) -> Option<Figure> {
    let (labels, k) = (scene.subject.labels, model.n_clusters());
    let tree =
        model.dendrogram().filter(|tree| tree.n_rows() == labels.len() && labels.len() > 1)?;
    let n_rows = tree.n_rows();
    let n_leaves = (2 * k).clamp(NAMED_LEAVES, MAX_BRANCHES).min(n_rows);
    let (shown, first_id) = (&tree.merges()[n_rows - n_leaves..], (2 * n_rows - n_leaves) as u32);
    // Each branch's cluster, or none where it holds several.
    let mut clusters = labels.to_vec();
    for merge in tree.merges() {
        let [left, right] = [merge.left, merge.right].map(|id| clusters[id as usize]);
        clusters.push(if left == right { left } else { NOISE });
    }
    let starts = tree.starts();
    let mut leaves: Vec<u32> = shown
        .iter()
        .flat_map(|merge| [merge.left, merge.right])
        .filter(|&id| id < first_id)
        .collect();
    leaves.sort_unstable_by_key(|&id| starts[id as usize]);

    let top = shown.iter().fold(0.0, |top, merge| merge.height.max(top));
    let has_names = n_leaves <= NAMED_LEAVES;
    let x = Axis::new("", [-0.5, n_leaves as f64 - 0.5]).ticks(Ticks::None);
    let mut plot =
        Plot::new(LARGE, x, Axis::new("height", [0.0, if top > 0.0 { top * 1.03 } else { 1.0 }]))
            .with_footroom(if has_names { 50.0 } else { 0.0 });
    let mut places: HashMap<u32, [f64; 2]> =
        (0..).zip(&leaves).map(|(at, &id)| (id, [f64::from(at), 0.0])).collect();
    for (id, merge) in (first_id..).zip(shown) {
        let sides = [merge.left, merge.right].map(|child| (child, places[&child]));
        let colour = |id: u32| {
            if clusters[id as usize] < 0 { INK } else { scene.style(clusters[id as usize]).colour }
        };
        for (child, [x, y]) in sides {
            plot.line([[x, y], [x, merge.height]], colour(child), 1.6);
        }
        plot.line(sides.map(|(_, [x, _])| [x, merge.height]), colour(id), 1.6);
        places.insert(id, [sides[0].1[0].midpoint(sides[1].1[0]), merge.height]);
    }
    for &id in leaves.iter().filter(|_| has_names) {
        let name = match (tree.size(id), scene.subject.row_name) {
            (1, Some(name)) => shortened(&name(id as usize), 14),
            (1, None) => format!("row {id}"),
            (size, _) => format!("({})", whole(size)),
        };
        plot.hanging(places[&id], &name);
    }
    if (2..n_leaves).contains(&k) {
        let [made, undone] = [n_rows - k - 1, n_rows - k].map(|at| tree.merges()[at].height);
        plot.level(made.midpoint(undone), &count(k, "cluster"));
    }
    let part = if n_leaves < n_rows {
        format!(
            " Only the last {} merges are drawn; a leaf in brackets stands for that many rows.",
            n_leaves - 1
        )
    } else {
        String::new()
    };
    Some(plot.finish("dendrogram", format!("Branches join at their dissimilarity, so a long upright line is a well separated cluster.{part}")))
}

pub(super) fn condensed(scene: &Scene<'_>, model: &HdbscanModel) -> Option<Figure> {
    const STEPS: usize = 24;
    let tree = model.condensed_tree()?;
    let clusters = tree.clusters();
    let mut shown: Vec<usize> = (0..clusters.len()).collect();
    // A parent is larger than its children, so it is kept and placed before them.
    shown.sort_by_key(|&at| Reverse(clusters[at].size));
    shown.truncate(MAX_BRANCHES);
    let heights = shown.iter().flat_map(|&at| [clusters[at].birth, clusters[at].death]);
    let y = Axis::around(
        "distance (logarithmic)",
        heights.chain(tree.exits().iter().copied()).map(f64::log10),
    );
    let n_rows = clusters.first()?.size as f64;
    let mut plot = Plot::new(
        LARGE,
        Axis::new("rows", [0.0, n_rows]).ticks(Ticks::None),
        y.ticks(Ticks::Powers),
    );
    let [low, high] = plot.ends(1);
    let span = |at: usize| {
        [clusters[at].birth, clusters[at].death].map(|height| height.log10().clamp(low, high))
    };

    // The rows that leave each cluster in each step of its life.
    let mut losses: HashMap<usize, [f64; STEPS]> =
        shown.iter().map(|&at| (at, [0.0; STEPS])).collect();
    for (&home, exit) in tree.homes().iter().zip(tree.exits()) {
        if let Some(losses) = losses.get_mut(&(home as usize)) {
            let [birth, death] = span(home as usize);
            losses[(((birth - exit.log10()) / (birth - death) * STEPS as f64) as usize)
                .min(STEPS - 1)] += 1.0;
        }
    }
    let (mut next_starts, mut labels, mut names) =
        (HashMap::<usize, f64>::new(), HashMap::new(), Vec::new());
    for &at in &shown {
        let (cluster, size, [birth, death]) = (&clusters[at], clusters[at].size as f64, span(at));
        let start = cluster
            .parent
            .and_then(|parent| next_starts.get_mut(&parent))
            .map_or(0.0, |next| std::mem::replace(next, *next + size));
        let label = cluster
            .label
            .or(cluster.parent.and_then(|parent| labels.get(&parent).copied().flatten()));
        let (mut width, mut sides) = (size, vec![(size, birth)]);
        for (step, loss) in (1..).zip(losses[&at]) {
            width -= loss;
            sides.push((width, birth + (death - birth) * f64::from(step) / STEPS as f64));
        }
        let side = |sign: f64| {
            sides.iter().map(move |&(width, y)| [start + (size + sign * width) / 2.0, y])
        };
        plot.area(
            side(-1.0).chain(side(1.0).rev()),
            label.map_or(GREY, |label| scene.style(label).colour),
        );
        plot.line([[start, birth], [start + size, birth]], "#fff", 1.0);
        names.extend(
            cluster
                .label
                .filter(|_| size / n_rows > 0.02)
                .map(|label| (label, [start + size / 2.0, birth])),
        );
        next_starts.insert(at, start + (size - width) / 2.0);
        labels.insert(at, label);
    }
    names.into_iter().for_each(|(label, at)| plot.badge(at, label as usize));
    let caption = "Going down, the distance shrinks: clusters split, and narrow as rows fall out. Those that were kept are coloured.";
    Some(plot.finish("condensed-tree", caption))
}

pub(super) fn concepts(scene: &Scene<'_>, model: &CobwebModel) -> Figure {
    const LEVELS: usize = 3;
    let total = model.root().n_rows() as f64;
    let x = Axis::new("from general concepts to particular ones", [0.0, LEVELS as f64])
        .ticks(Ticks::None);
    let mut plot = Plot::new(LARGE, x, Axis::new("rows", [total, 0.0]).ticks(Ticks::Whole));
    let mut pending = vec![(model.root(), 0.0)];
    while let Some((parent, mut start)) = pending.pop() {
        for child in parent.children() {
            let (left, size) = (parent.depth() as f64, child.n_rows() as f64);
            let (pixels, gap) = (500.0 * size / total, total / 500.0);
            if pixels >= 2.0 {
                let colour =
                    child.cluster().map_or(GREY, |cluster| scene.style(cluster as i32).colour);
                plot.boxes([[[left, left + 0.99], [start, start + size - gap]]], colour, 0.3);
                let phrases = child
                    .distinctive_columns(&parent)
                    .into_iter()
                    .map(|at| shortened(&child.phrase(at), 36));
                let lines = [count(child.n_rows(), "row")].into_iter().chain(phrases);
                for (line, text) in (0..).zip(lines.take(((pixels / 16.0) as usize).min(5))) {
                    plot.label([left, start], [5.0, 9.0 + 15.0 * f64::from(line)], "start", &text);
                }
                if child.depth() < LEVELS {
                    pending.push((child, start));
                }
            }
            start += size;
        }
    }
    plot.finish("concept-tree", "Each box is a concept, as tall as its rows, with what sets it apart from its parent on the left.")
}
