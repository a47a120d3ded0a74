//! The engine's modules are stages, and none imports one that needs it.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
};

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

/// The first name of each path that starts at `crate`.
fn imports(source: &str) -> BTreeSet<String> {
    let name =
        |text: &str| text.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next().map(String::from);
    let mut names = BTreeSet::new();
    for path in source.split("crate::").skip(1) {
        names.extend(name(path));
        let mut depth = 0;
        for (at, sign) in path.char_indices().take_while(|_| path.starts_with('{')) {
            depth += i32::from(sign == '{') - i32::from(sign == '}');
            match (depth, sign) {
                (0, _) => break,
                (1, '{' | ',') => names.extend(name(&path[at + 1..])),
                _ => {}
            }
        }
    }
    names
}

#[test]
fn no_imports_run_in_a_circle() {
    let paths = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/src")).unwrap().map(|entry| entry.unwrap().path());
    let module = |path: &Path| (path.file_stem().unwrap().to_str().unwrap().to_owned(), imports(&source(path)));
    let mut left: BTreeMap<_, _> = paths.map(|path| module(&path)).collect();
    assert!(left["proof"].contains("index") && left["proof"].contains("decision"));
    let needs_none = |left: &BTreeMap<String, BTreeSet<String>>| {
        let is_free =
            |(name, needs): &(&String, &BTreeSet<String>)| needs.iter().all(|it| it == *name || !left.contains_key(it));
        left.iter().find(is_free).map(|(name, _)| name.clone())
    };
    while let Some(name) = needs_none(&left) {
        left.remove(&name);
    }
    assert!(left.is_empty(), "there is a circle among {left:#?}");
}
