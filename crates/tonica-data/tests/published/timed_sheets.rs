//! Datasets whose sheets give keys over time.

use tonica_data::{Dataset, Split};

use crate::tree::{Tree, assert_says, keys, segments};

const SEGMENTS: &str = "file,start,end,key,split\na.wav,0,20,D,test\nb.wav,0,9,none\n\
                        a.wav,20,50,C,test\n./a.wav,50,70,D,test\n";

#[test]
fn segments_alone_give_the_keys_that_last_longest() {
    let tree = Tree::with(&[("segments.csv", SEGMENTS)]);
    let dataset = Dataset::open(tree.path("")).unwrap();
    assert_eq!(keys(&dataset), ["a.wav D", "b.wav none"]);
    assert_eq!(dataset.examples[0].split, Some(Split::Test));
    assert_eq!(segments(&dataset, 0), ["0 20 D", "20 50 C", "50 70 D"]);
    assert_eq!(Dataset::open(tree.path("segments.csv")).unwrap(), dataset);
}

#[test]
fn segments_beside_a_sheet_serve_the_files_that_it_lists() {
    let tree = Tree::with(&[
        ("segments.csv", SEGMENTS),
        ("labels.csv", "file,key\nc.wav,E\nx/../a.wav,C\n"),
    ]);
    let dataset = Dataset::open(tree.path("")).unwrap();
    assert_eq!(keys(&dataset), ["c.wav E", "x/../a.wav C"]);
    let [timeline] = &dataset.timelines[..] else {
        panic!("{dataset:?}")
    };
    assert_eq!(
        (&timeline.path, timeline.segments.len()),
        (&dataset.examples[1].path, 3)
    );

    tree.write("segments.csv", "file,start,end,key\na.wav,9,0,C\n");
    assert_says(Dataset::open(tree.path("")), "segments.csv, line 2");
}

#[test]
fn joining_keeps_timelines_and_skips() {
    let tree = Tree::with(&[
        ("segments.csv", SEGMENTS),
        ("set/c.lab", "0 9 Key C"),
        ("set/d.lab", ""),
    ]);
    let parts = [
        Dataset::open(tree.path("")).unwrap(),
        tree.open("isophonics", "set").unwrap(),
    ];
    let all = Dataset::concat(parts).unwrap();
    assert_eq!(
        (all.examples.len(), all.timelines.len(), all.skipped.len()),
        (3, 3, 1)
    );
}
