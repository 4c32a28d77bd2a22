use clust_core::table::{Column, ColumnType, Table};
use clust_core::{Control, Random};
use clust_prob::cobweb::Description;
use clust_prob::{Cobweb, CobwebModel};
use clust_testkit::assert_close;

use crate::naive_cobweb::{Naive, Node};

/// Few distinct values, with gaps in every column but the first.
fn mixed(n_rows: usize, n_nominal: usize, n_numeric: usize, seed: u64) -> Table {
    let mut random = Random::new(seed);
    // Late categories are counted in another way than the first few.
    let categories = || (0..40).map(|category| category.to_string());
    let table = (0..n_nominal + n_numeric).fold(Table::builder(), |table, at| {
        let mut cell = || match random.below(8) {
            0 if at > 0 && seed.is_multiple_of(2) => f64::NAN,
            _ => [0.0, 1.0, 33.0, 37.0][random.below(4)],
        };
        let (name, cells) = (at.to_string(), (0..n_rows).map(|_| cell()));
        match at < n_nominal {
            true => table.column(
                Column::new(name, ColumnType::Nominal).with_categories(categories()),
                cells,
            ),
            false => table.numbers(&name, cells),
        }
    });
    table.build().unwrap()
}

/// Each concept's rows and children, parents first, and each row's leaf.
fn flatten(node: &Node, shape: &mut Vec<(usize, usize)>, leaves: &mut [Option<usize>]) {
    node.rows.iter().for_each(|&row| leaves[row] = Some(shape.len()));
    shape.push((node.rows.len(), node.children.len()));
    node.children.iter().for_each(|child| flatten(child, shape, leaves));
}

fn shape(model: &CobwebModel) -> Vec<(usize, usize)> {
    model.concepts(usize::MAX).map(|concept| (concept.n_rows(), concept.children().len())).collect()
}

fn animals() -> Table {
    Table::builder()
        .categories("cover", ["fur", "fur", "feathers", "feathers", "fur"].map(Some))
        .categories("young", [Some("live"), Some("live"), Some("eggs"), Some("eggs"), None])
        .numbers("mass", [30.0, 32.0, 1.0, 2.0, 31.0])
        .build()
        .unwrap()
}

#[test]
fn grows_the_tree_of_the_definition() {
    let mut uses = [0; 4];
    for seed in 0..60 {
        let (n_nominal, n_numeric) = [(4, 0), (2, 2), (0, 2)][seed % 3];
        let (table, acuity) =
            (mixed(10 + seed, n_nominal, n_numeric, seed as u64), [0.3, 1.7][seed / 30]);
        let (mut naive, mut root) = (Naive { table: &table, acuity, uses }, Node::default());
        (0..table.n_rows()).for_each(|row| naive.insert(&mut root, row));
        let (mut expected, mut leaves) = (Vec::new(), vec![None; table.n_rows()]);
        flatten(&root, &mut expected, &mut leaves);

        let model = Cobweb::new().acuity(acuity).fit(&table).unwrap();
        assert_eq!((shape(&model), model.leaves()), (expected, &leaves[..]), "seed {seed}");
        assert_close(model.category_utility(), naive.utility(&root.children), 1e-12);
        uses = naive.uses;
    }
    assert!(uses.iter().all(|&count| count > 50), "{uses:?}");
}

#[test]
fn the_default_acuity_is_a_quarter_of_a_deviation() {
    let table = Table::builder().numbers("x", [0.0, 0.0, 600.0, 600.0]).build().unwrap();
    let expected = (1.0 / 0.25 - 1.0) / (2.0 * std::f64::consts::PI.sqrt()) / 2.0;
    assert_close(Cobweb::new().fit(&table).unwrap().category_utility(), expected, 1e-12);
}

#[test]
fn cuts_nest_and_match_a_fit_at_that_depth() {
    let table = mixed(200, 5, 1, 1);
    let model = Cobweb::new().fit(&table).unwrap();
    assert_eq!(model.cut(0), [0; 200]);
    for depth in [1, 2, 3, 1000] {
        let (coarse, fine) = (model.cut(depth - 1), model.cut(depth));
        let parent_of = |label| coarse[fine.iter().position(|&own| own == label).unwrap()];
        assert!(fine.iter().zip(&coarse).all(|(&label, &parent)| parent_of(label) == parent));
        let deeper = Cobweb::new().depth(depth).fit(&table).unwrap();
        assert_eq!(deeper.labels(), fine);
        assert_eq!(deeper.n_clusters() as i32, fine.iter().max().unwrap() + 1);
    }
    assert_eq!(model.cut(1000).into_iter().max(), Some(model.n_leaves() as i32 - 1));
}

#[test]
fn reads_as_an_outline() {
    let model = Cobweb::new().fit(&animals()).unwrap();
    let expected = "5 rows
  cluster 0, 3 rows: mass 31 ± 0.82, cover = fur (100%), young = live (100%)
  cluster 1, 2 rows: mass 1.5 ± 0.5, young = eggs (100%), cover = feathers (100%)
";
    assert_eq!(model.outline(1), expected);
    assert_eq!(
        model.root().describe(0),
        Description::Categories(vec![("fur", 3), ("feathers", 2)])
    );
}

#[test]
fn predicts_labels_and_gaps_by_name() {
    let model = Cobweb::new().fit(&animals()).unwrap();
    let new = Table::builder()
        .numbers("mass", [f64::NAN, 29.0, f64::NAN])
        .categories("cover", [Some("feathers"), Some("scales"), None])
        .categories("young", [None, None, None])
        .build()
        .unwrap();
    assert_eq!(model.predict(&new), Ok(vec![1, 0, -1]));
    let filled = model.impute(&new, &Control::new()).unwrap();
    let word = |row, at: usize| &*filled.columns()[at].categories()[filled.row(row)[at] as usize];
    assert_eq!([word(0, 1), word(1, 0), word(1, 1), word(2, 0)], ["eggs", "scales", "live", "fur"]);
    assert_close(filled.row(0)[2], 1.5, 1e-12);
    assert_close(filled.row(2)[2], 19.2, 1e-12);
}

#[test]
fn a_row_with_no_value_is_in_no_cluster() {
    let of = |cells: &[f64]| Table::builder().numbers("x", cells.iter().copied()).build().unwrap();
    assert_eq!(Cobweb::new().fit(&of(&[f64::NAN, 1.0, 5.0])).unwrap().labels(), [-1, 0, 1]);
    assert!(Cobweb::new().fit(&of(&[f64::NAN])).is_err());
    assert!(Cobweb::new().acuity(0.0).fit(&of(&[1.0])).is_err());
}

#[test]
fn resuming_grows_the_tree_of_one_fit() {
    let words = ["a", "b", "c", "d", "e"];
    let of = |rows: std::ops::Range<usize>| {
        let cells =
            |step: usize| rows.clone().map(move |row| Some(words[row * step % (2 + row / 25)]));
        Table::builder().categories("x", cells(1)).categories("y", cells(7)).build().unwrap()
    };
    let (method, whole) = (Cobweb::new(), Cobweb::new().fit(&of(0..100)).unwrap());
    let resumed =
        method.resume(&method.fit(&of(0..40)).unwrap(), &of(40..100), &Control::new()).unwrap();
    assert_eq!((shape(&resumed), resumed.labels()), (shape(&whole), &whole.labels()[40..]));
}

#[test]
fn sorted_rows_grow_a_shallow_tree() {
    let squares = (0..100_000).map(|root| f64::from(root).powi(2));
    let model =
        Cobweb::new().fit(&Table::builder().numbers("x", squares).build().unwrap()).unwrap();
    assert!(model.concepts(usize::MAX).all(|concept| concept.depth() < 60));
}

#[test]
fn nothing_recurses_down_a_deep_tree() {
    let table = Table::builder().numbers("x", [0.0, 1.0]).build().unwrap();
    let mut saved = serde_json::to_value(Cobweb::new().fit(&table).unwrap()).unwrap();
    saved["depth"] = 1_000_000.into();
    saved["n_children"] = [[2, 0].repeat(99_999), vec![0]].concat().into();
    saved["leaf_sizes"] = vec![1; 100_000].into();
    saved["leaf_cells"] = (0..100_000).collect();
    let on_small_stack = std::thread::Builder::new().stack_size(128 << 10).spawn(move || {
        let model: CobwebModel = serde_json::from_value(saved).unwrap();
        assert_eq!(model.concepts(usize::MAX).last().unwrap().depth(), 99_999);
        assert_eq!((model.n_clusters(), model.predict(&table).unwrap().len()), (100_000, 2));
        let grown = Cobweb::new().resume(&model.clone(), &table, &Control::new()).unwrap();
        assert_eq!(grown.root().n_rows(), 100_002);
        assert!(serde_json::to_string(&grown).is_ok());
    });
    on_small_stack.unwrap().join().unwrap();
}
