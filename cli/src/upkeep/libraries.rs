//! Whether a package's WebDriver libraries are served, by the versions and features that cargo resolved.

use std::{env, process::Command};

use healing_locator::__tool::{RELEASES, Release};

use crate::workspace::Package;

/// One finding for each library that the package depends on.
pub fn check(package: &Package) -> Vec<Result<String, String>> {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    cargo.args(["tree", "--quiet", "--edges=normal,dev", "--prefix=depth", "--format= {p}|{f}", "--manifest-path"]);
    match cargo.arg(package.dir.join("Cargo.toml")).output() {
        Ok(output) if output.status.success() => findings(&package.name, &String::from_utf8_lossy(&output.stdout)),
        Ok(output) => {
            let why = String::from_utf8_lossy(&output.stderr);
            vec![Err(format!("cargo cannot resolve the dependencies of {}: {}", package.name, why.trim()))]
        }
        Err(error) => vec![Err(format!("cannot run cargo: {error}"))],
    }
}

fn findings(package: &str, tree: &str) -> Vec<Result<String, String>> {
    let dependency = |line: &'_ str| {
        let (id, features) = line.trim_end_matches(" (*)").rsplit_once('|')?;
        let [depth, name, version] = id.split(' ').take(3).map(String::from).collect::<Vec<_>>().try_into().ok()?;
        Some((depth == "1", name, version.trim_start_matches('v').to_owned(), features.to_owned()))
    };
    let dependencies: Vec<_> = tree.lines().filter_map(dependency).collect();
    let ours = dependencies.iter().filter(|(_, name, ..)| name == "healing-locator");
    let features: Vec<_> = ours.flat_map(|(.., features)| features.split(',')).collect();
    let is_library = |name: &str| RELEASES.iter().any(|release| release.parts().0 == name);
    let libraries = dependencies.iter().filter(|(is_direct, name, ..)| *is_direct && is_library(name));
    let needs_default =
        libraries.clone().any(|(_, library, version, _)| library == "fantoccini" && version.starts_with("0.22."));
    libraries.map(|(_, library, version, _)| finding(package, library, version, &features, needs_default)).collect()
}

fn finding(
    package: &str,
    library: &str,
    version: &str,
    features: &[&str],
    needs_default: bool,
) -> Result<String, String> {
    let feature = Vec::from_iter([library].into_iter().chain(version.split('.').take(2))).join("-");
    let fault = format!("{package}: lookups on {library} {version} do not heal");
    if features.contains(&&*feature) {
        Ok(format!("{package}: {library} {version}"))
    } else if Release::of(&feature).is_some() {
        let defaults = if needs_default { "" } else { " --no-default-features" };
        Err(format!(
            "{fault}. Give healing-locator the feature for it:\n    \
             cargo add --package {package} --dev healing-locator{defaults} --features {feature}"
        ))
    } else {
        let served = RELEASES.iter().map(|release| release.parts()).filter(|(name, _)| *name == library);
        let served = Vec::from_iter(served.map(|(_, version)| version)).join(", ");
        Err(format!(
            "{fault}. healing-locator supports {served}; move to one of those, or look for a newer healing-locator."
        ))
    }
}

#[test]
fn only_a_library_that_the_package_itself_uses_counts() {
    let tree = "0 shop v0.1.0 (/my shop)|\n1 healing-locator v0.1.0|default,fantoccini-0-22\n2 fantoccini v0.22.1|\n\
                1 thirtyfour v0.36.1|reqwest (*)\n";
    let [Err(fault)] = &findings("shop", tree)[..] else { panic!() };
    assert!(fault.ends_with("--no-default-features --features thirtyfour-0-36"), "{fault}");
    let [Ok(_), Err(fault)] = &findings("shop", &tree.replace("2 fantoccini", "1 fantoccini"))[..] else { panic!() };
    assert!(fault.ends_with("healing-locator --features thirtyfour-0-36"), "{fault}");
    let served = tree.replace("default,", "thirtyfour-0-36,");
    assert_eq!(findings("shop", &served), [Ok("shop: thirtyfour 0.36.1".into())]);
}
