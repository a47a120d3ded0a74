//! Follows what a test does with the elements that its lookups gave it.

use fantoccini::elements::{Element, ShadowRoot};

use super::request::shadow_root_id;
use crate::{
    log::Record,
    process::Process,
    site::Package,
    tracker::{Given, Test},
};

/// Notes that the test acted on an element, which matters where that element was healed.
pub(crate) fn acted(package: Package, element: &Element, succeeded: bool) {
    let process = Process::get(package);
    let test = Test::current(process, || element.clone().client());
    let given = test.state().healed.get(&*element.element_id()).cloned();
    if let Some(given) = given {
        log_action(process, &given, succeeded);
    }
}

/// Notes that lookups in `root` are made within the lookup that gave `host`.
pub(crate) fn entered(package: Package, host: &Element, root: &ShadowRoot) {
    let Some(root) = shadow_root_id(root) else { return };
    let test = Test::current(Process::get(package), || host.clone().client());
    let (host, mut state) = (host.element_id(), test.state());
    if let Some(given) = state.healed.get(&*host).cloned() {
        state.healed.insert(root.clone(), given);
    }
    if let Some(origin) = state.origins.of(&host) {
        state.origins.note(root, origin);
    }
}

pub(super) fn log_action(process: &Process, given: &Given, succeeded: bool) {
    process.log.write(&Record::Acted { attempt: given.attempt, succeeded });
    if !succeeded {
        process.cache.evict(&given.lookup);
    }
}
