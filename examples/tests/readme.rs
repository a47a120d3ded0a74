//! The README quotes code from this package, so all of it is compiled and run.

#[test]
fn the_readmes_code_is_that_of_the_examples() {
    let lines = |text: &str| text.lines().map(str::trim).collect::<Vec<_>>().join("\n");
    let sources = lines(concat!(include_str!("../src/lib.rs"), include_str!("shop.rs")));
    let blocks: Vec<_> = include_str!("../../README.md").split("```rust").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let code = lines(block.split("```").next().unwrap());
        assert!(sources.contains(code.trim()), "this is not in examples/:\n{code}");
    }
}
