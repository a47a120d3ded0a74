//! The user's arguments for the runner, as a rerun passes them on. What is not listed here is kept.

/// Options of cargo, nextest and libtest that take no value. A word after any other is taken for its value, and kept.
const SWITCHES: &str = "--all --all-features --all-targets --benches --bins --cargo-quiet --cargo-verbose --doc --exact \
    --examples --fail-fast --ff --frozen --future-incompat-report --hide-progress-bar --ignore-default-filter \
    --ignore-rust-version --ignored --include-ignored --lib --locked --nff --no-capture --no-default-features \
    --no-fail-fast --no-input-handler --no-output-indent --no-pager --nocapture --offline --override-version-check \
    --quiet --release --report-time --show-output --shuffle --tests --timings --verbose --workspace -q -r -v";
/// A rerun names its binary itself.
const CHOOSE_BINARIES: &str = "--all --all-targets --bench --benches --bin --bins --doc --example --examples --exclude \
    --lib --manifest-path --package --test --tests --workspace -p";
/// These would add to the tests that a rerun names, or take from them.
const CHOOSE_TESTS: &str =
    "--exact --filter-expr --filterset --ignored --include-ignored --partition --run-ignored --skip -E";
/// With these the output names no test that passed.
const HIDE_VERDICTS: &str = "--format --quiet -q";

/// What the user gave before and after `--`.
pub struct Arguments {
    for_runner: Vec<String>,
    for_tests: Vec<String>,
}

impl Arguments {
    pub fn new(given: &[String]) -> Self {
        let mut parts = given.splitn(2, |argument| argument == "--").map(Vec::from);
        Self { for_runner: parts.next().unwrap_or_default(), for_tests: parts.next().unwrap_or_default() }
    }

    /// Whether the user gave any to the test binaries.
    pub fn reach_the_tests(&self) -> bool {
        !self.for_tests.is_empty()
    }

    /// To run in one binary what the user's command ran there. Its own arguments may mean anything, so all stay.
    pub fn for_whole_binary(&self) -> Vec<String> {
        let for_runner = keeping(&self.for_runner, |option| {
            option.is_none_or(|name| !is_among(name, CHOOSE_BINARIES) && !is_among(name, HIDE_VERDICTS))
        });
        [for_runner, vec!["--".into()], self.for_tests.clone()].concat()
    }

    /// To run just these tests of one binary.
    pub fn for_tests_named<'a>(&self, names: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let stays = |option: Option<&str>| {
            option.is_some_and(|name| {
                ![CHOOSE_BINARIES, CHOOSE_TESTS, HIDE_VERDICTS].iter().any(|list| is_among(name, list))
            })
        };
        let exactly = ["--exact", "--include-ignored"].into_iter().chain(names).map(String::from).collect();
        [keeping(&self.for_runner, stays), vec!["--".into()], keeping(&self.for_tests, stays), exactly].concat()
    }
}

fn is_among(name: &str, list: &str) -> bool {
    list.split(' ').any(|listed| listed == name)
}

/// `stays` is given an option's name, and `None` for a filter.
fn keeping(arguments: &[String], stays: impl Fn(Option<&str>) -> bool) -> Vec<String> {
    let (mut rest, mut kept) = (arguments.iter().peekable(), Vec::new());
    while let Some(argument) = rest.next() {
        let name = match argument {
            long if long.starts_with("--") => long.split('=').next(),
            short => short.get(..2).filter(|name| name.starts_with('-')),
        };
        let takes_value = name == Some(argument) && !is_among(argument, SWITCHES);
        let value = rest.next_if(|next| takes_value && !next.starts_with('-'));
        if stays(name) {
            kept.extend([argument].into_iter().chain(value).cloned());
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::Arguments;

    fn given(line: &str) -> Arguments {
        Arguments::new(&Vec::from_iter(line.split(' ').map(String::from)))
    }

    #[test]
    fn named_tests_take_the_place_of_the_users_selection_alone() {
        let rerun =
            |line| given(line).for_tests_named(["pays"]).join(" ").replace(" --exact --include-ignored pays", "");
        assert_eq!(
            rerun("-p shop --features e2e --test pay -Fslow --target-dir=out --release checkout -q -j -1"),
            "--features e2e -Fslow --target-dir=out --release -j -1 --"
        );
        assert_eq!(
            rerun("-E test(a) --partition count:1/2 --retries 2 --ignore-default-filter a --run-ignored=all -pshop"),
            "--retries 2 --ignore-default-filter --"
        );
        assert_eq!(
            rerun("-- --exact a --skip b --test-threads 1 --ignored --site eu"),
            "-- --test-threads 1 --site eu"
        );
    }

    #[test]
    fn a_whole_binary_keeps_every_filter() {
        let rerun = given("--workspace checkout --test cuke --release -- -t @smoke -c 1 --test x").for_whole_binary();
        assert_eq!(rerun.join(" "), "checkout --release -- -t @smoke -c 1 --test x");
    }
}
