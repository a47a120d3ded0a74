//! Warns, once in a crate, of a WebDriver library whose release this build cannot serve.

use std::{
    collections::BTreeSet,
    env, fs,
    path::Path,
    sync::{Mutex, PoisonError},
};

use syn::Stmt;

const LIBRARIES: [&str; 2] = ["fantoccini", "thirtyfour"];

/// The name and resolved version of each dependency of the package that is being compiled.
pub fn dependencies() -> Option<Vec<(String, String)>> {
    let (dir, package) = (env::var("CARGO_MANIFEST_DIR").ok()?, env::var("CARGO_PKG_NAME").ok()?);
    let lock = Path::new(&dir).ancestors().find_map(|dir| fs::read_to_string(dir.join("Cargo.lock")).ok())?;
    dependencies_in(&lock, &package)
}

/// Cargo writes this file, and always in one layout. A dependency has a version only where there are several.
fn dependencies_in(lock: &str, package: &str) -> Option<Vec<(String, String)>> {
    fn field<'a>(entry: &'a str, key: &str) -> Option<&'a str> {
        entry.lines().find_map(|line| line.strip_prefix(key)?.strip_prefix(" = \"")?.strip_suffix('"'))
    }
    let entries: Vec<_> = lock.split("[[package]]").filter_map(|entry| Some((field(entry, "name")?, entry))).collect();
    let (_, own) = entries.iter().find(|(name, entry)| *name == package && field(entry, "source").is_none())?;
    let resolved = |line: &str| {
        let mut words = line.strip_prefix(" \"")?.strip_suffix("\",")?.split(' ');
        let name = words.next()?;
        let version = words.next().or_else(|| field(entries.iter().find(|entry| entry.0 == name)?.1, "version"))?;
        Some((name.to_owned(), version.to_owned()))
    };
    Some(own.lines().filter_map(resolved).collect())
}

/// The statements that warn. Only the runtime knows its features, so it chooses between the messages.
pub fn check_once() -> Vec<Stmt> {
    static CHECKED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let this_crate = env::var("CARGO_CRATE_NAME").unwrap_or_default();
    if !CHECKED.lock().unwrap_or_else(PoisonError::into_inner).insert(this_crate) {
        return Vec::new();
    }
    // The runtime's own tests list every release, as each is one of its optional dependencies.
    let of_a_user = dependencies().filter(|all| all.iter().any(|(name, _)| name == "healing-locator"));
    let libraries = of_a_user.into_iter().flatten().filter(|(name, _)| LIBRARIES.contains(&name.as_str()));
    libraries.map(|(name, version)| check(&name, &version)).collect()
}

fn check(library: &str, version: &str) -> Stmt {
    let feature = [library].into_iter().chain(version.split('.').take(2)).collect::<Vec<_>>().join("-");
    let fault = format!("lookups on {library} {version} do not heal");
    let lacking = format!("{fault}. Add `features = [\"{feature}\"]` to healing-locator in Cargo.toml");
    let unknown =
        format!("{fault}: healing-locator does not support it. `cargo heal doctor` lists the releases that it does");
    // A deprecation is the one warning that a macro can give.
    syn::parse_quote! {
        const _: () = {
            struct HealingLocator<const KNOWN: bool, const BUILT: bool>;
            #[allow(dead_code)]
            impl HealingLocator<true, true> { const SUPPORT: () = (); }
            #[allow(dead_code)]
            impl HealingLocator<true, false> { #[deprecated(note = #lacking)] const SUPPORT: () = (); }
            #[allow(dead_code)]
            impl HealingLocator<false, false> { #[deprecated(note = #unknown)] const SUPPORT: () = (); }
            HealingLocator::<
                { ::healing_locator::__private::Release::of(#feature).is_some() },
                { ::healing_locator::__private::Release::is_built(#feature) },
            >::SUPPORT
        };
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_version_comes_from_the_dependency_or_else_from_its_only_package() {
        let lock = "[[package]]\nname = \"shop\"\nversion = \"0.1.0\"\ndependencies = [\n \"fantoccini 0.21.5\",\n \"thirtyfour\",\n]\n\n\
                    [[package]]\nname = \"thirtyfour\"\nversion = \"0.36.1\"\nsource = \"registry\"\n";
        for lock in [lock.to_owned(), lock.replace('\n', "\r\n")] {
            let found = format!("{:?}", super::dependencies_in(&lock, "shop").unwrap());
            assert_eq!(found, r#"[("fantoccini", "0.21.5"), ("thirtyfour", "0.36.1")]"#);
        }
    }
}
