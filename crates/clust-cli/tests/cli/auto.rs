use clust_testkit::Matrix;

use crate::support::{Folder, assert_says, labels, sizes};

fn csv(header: &str, data: &Matrix, line: impl Fn(usize, &[f64]) -> String) -> String {
    let lines = data.rows().enumerate().map(|(row, values)| line(row, values) + "\n");
    format!("{header}\n{}", lines.collect::<String>())
}

#[test]
fn the_plain_command_repeats_the_clusters() {
    for (stretch, scaling) in [(1.0, ""), (1000.0, " --scale z")] {
        let line = |_, row: &[f64]| format!("{},{},{}", row[0] * stretch, row[1], row[2]);
        let folder =
            Folder::new().with("blobs.csv", csv("a,b,c", &Matrix::blobs(400, 3, 4, 4), line));
        let found = folder.json("auto blobs.csv --seed 3");
        assert_eq!((sizes(&found), found["plain"]["ari"].as_f64()), (vec![100; 4], Some(1.0)));

        let command = found["plain"]["command"].as_str().unwrap();
        assert_eq!(command, format!("clust kmeans -k 4{scaling} blobs.csv --json"));
        let plain: serde_json::Value =
            serde_json::from_str(&folder.run(&command[6..]).out).unwrap();
        let pairs: std::collections::BTreeSet<_> =
            labels(&found).into_iter().zip(labels(&plain)).collect();
        assert_eq!(pairs.len(), 4);
    }
}

#[test]
fn the_summary_explains() {
    let text = Folder::new().run("auto iris.csv -k 3 --truth species").out;
    assert_says(
        &text,
        &["auto: 3 clusters", "Chose 3 clusters by", "density falls by", "Runners-up"],
    );
}

#[test]
fn noise_is_called_noise() {
    let line = |_, row: &[f64]| format!("{},{}", row[0], row[1]);
    let folder = Folder::new().with("noise.csv", csv("a,b", &Matrix::grid(500, 2, 1000, 0), line));
    assert_says(&folder.run("auto noise.csv").out, &["1 cluster of 500 rows", "Chose no clusters"]);
}

#[test]
fn a_mixed_table_with_gaps_is_saved_and_predicted() {
    let line = |row: usize, values: &[f64]| {
        let age = if row.is_multiple_of(17) { String::new() } else { values[0].to_string() };
        format!("{age},{},{}", (values[1] / 3.0).exp(), ["red", "green", "blue"][row % 3])
    };
    let table = csv("age,spend,colour", &Matrix::blobs(450, 2, 3, 1), line);
    let folder = Folder::new().with("shop.csv", table);
    let fitted = folder.json("auto shop.csv --save model.json");
    assert!(sizes(&fitted).len() == 3 && sizes(&fitted)[0] > 135, "{}", fitted["sizes"]);
    assert!(labels(&fitted).iter().all(Option::is_some));
    assert_eq!(labels(&folder.json("predict model.json shop.csv")), labels(&fitted));
}

#[test]
fn weights_are_refused() {
    let folder = Folder::new();
    assert_says(&folder.fail("auto iris.csv --weights petal_width"), &["--weights"]);
    assert_says(&folder.fail("auto iris.csv --column-weight petal_width=2"), &["--column-weight"]);
}

#[test]
fn a_town_on_the_date_line_is_shown_there() {
    let line = |row: usize, offsets: &[f64]| {
        let [north, east] = [[50.0, 0.0], [-17.0, 180.0]][row % 2];
        let [up, right] = [offsets[0], offsets[1]].map(|offset| offset / 1000.0 - 0.5);
        format!("{},{}", north + up, (east + right + 540.0) % 360.0 - 180.0)
    };
    let folder =
        Folder::new().with("towns.csv", csv("lat,lon", &Matrix::grid(400, 2, 1000, 0), line));
    let text = folder.run("auto towns.csv -k 2 --report page.html").out;
    let is_near =
        |number: &str| number.parse().is_ok_and(|number: f64| (number.abs() - 180.0).abs() < 0.2);
    assert!(text.split_whitespace().any(is_near), "{text}");
    let page = folder.read("page.html");
    let mut shown = page.split("lon</bdi></b> ").skip(1).filter_map(|rest| rest.split(' ').next());
    assert!(shown.any(is_near));
}
