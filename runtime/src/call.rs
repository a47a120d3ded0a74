//! One call of a lookup. It keeps the library's result, and shows the lookup only what that amounts to.

use std::{
    borrow::Cow,
    future::poll_fn,
    pin::{Pin, pin},
    sync::{Mutex, MutexGuard, PoisonError},
    task::Poll,
};

use healing_locator_engine::locator::Locator;

use crate::{
    driver::{ElementId, Hit, Issued, Library, Pending, Searchable},
    lookup::{self, Asked},
    site::{Method, Site},
};

/// What a call amounted to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Reply {
    /// With what it gave, which is nothing where it acted.
    Found(Vec<ElementId>),
    Miss,
    /// Any other error, which is none of our business.
    Failed,
}

/// The call as the test made it.
pub(crate) type Original<'a> = Pin<&'a mut (dyn Future<Output = Reply> + Send + 'a)>;

/// What the way of a lookup can do with a call, of whichever library.
pub(crate) trait Call: Sync {
    /// Makes it again, once, with `locator` or else its own. The test does not get this result.
    fn try_with<'a>(&'a self, locator: Option<&'a Locator>) -> Pending<'a, Reply>;
    /// The same, but the test gets this result unless it is a miss.
    fn repeat_with<'a>(&'a self, locator: Option<&'a Locator>) -> Pending<'a, Reply>;
    /// Whether it would find anything with `locator` right now. False for a call that acts, which cannot be tried.
    fn would_find<'a>(&'a self, locator: &'a Locator) -> Pending<'a, bool>;
    /// Makes these elements the result, if it is of a kind that can be made from them.
    fn give(&self, elements: &[ElementId]) -> bool;
    /// Adds our reason to the message of the miss, where it has one.
    fn explain(&self, why: &str);
    /// Whether it keeps only some of what its locator finds.
    fn is_filtered(&self) -> bool;
    /// What a form sets.
    fn value(&self) -> &str;
}

/// The receiver and arguments of a call. A clone can be dear, so the receiver is borrowed where it can be.
#[derive(Clone)]
pub struct Request<'a, R: Searchable> {
    pub(crate) receiver: Cow<'a, R>,
    /// As the test gave it: not blanked.
    pub(crate) locator: Locator,
    pub(crate) by: ByOf<R>,
    /// What a form sets, or the name that a filter asks for. It is never stored.
    pub(crate) value: String,
    /// The alternatives of a query that came before this one.
    pub(crate) earlier: Vec<(Locator, ByOf<R>)>,
}

type ByOf<R> = <<R as Searchable>::Library as Library>::By;

struct Made<'a, R: Searchable> {
    method: Method,
    request: Request<'a, R>,
    result: Mutex<Option<Issued<R::Library>>>,
    /// Where the alternatives of a wait for absence leave their new locators, to be waited for together.
    postponed: Option<&'a Mutex<Vec<ByOf<R>>>>,
}

/// A query with alternatives is the lookup of the one that finds its element. The library does not
/// say which that is, so we ask once, when it is recorded. A check for absence is a lookup of each.
pub(crate) async fn run_alternatives<R: Searchable>(
    sites: &'static [Site],
    mut request: Request<'_, R>,
    call: Pin<&mut (dyn Future<Output = Issued<R::Library>> + Send + '_)>,
) -> Issued<R::Library> {
    let mut alternatives = std::mem::take(&mut request.earlier);
    alternatives.push((request.locator.clone(), request.by.clone()));
    let (session, searched) = (request.receiver.session().await, request.receiver.searched());
    let asked = |(site, (locator, _))| Asked { site, locator, session: session.clone(), searched: searched.clone() };
    let chosen =
        lookup::recorded_alternative(sites.iter().zip(alternatives.iter().map(|(a, b)| (a, b))).map(asked).collect())
            .await;
    if let Some(index) = chosen {
        (request.locator, request.by) = alternatives.swap_remove(index);
        return run(&sites[index], request, call, None).await;
    }
    let (mut result, method, mut chosen) = (call.await, sites[0].method, 0);
    match reply::<R::Library>(method, &result) {
        Reply::Found(found) => {
            for (index, (_, by)) in alternatives.iter().enumerate() {
                let own =
                    reply::<R::Library>(method.at_once(), &request.receiver.issue(method.at_once(), by, "").await);
                if matches!(own, Reply::Found(own) if own.first() == found.first()) {
                    chosen = index;
                    break;
                }
            }
        }
        Reply::Miss => {
            let postponed = Mutex::new(Vec::new());
            for (site, (locator, by)) in sites.iter().zip(alternatives) {
                let (request, waiting) = (Request { locator, by, ..request.clone() }, method == Method::Gone);
                result = run(site, request, pin!(std::future::ready(result)), waiting.then_some(&postponed)).await;
                if reply::<R::Library>(method, &result) != Reply::Miss {
                    break;
                }
            }
            return match R::Library::either(postponed.into_inner().unwrap_or_else(PoisonError::into_inner)) {
                Some(by) => request.receiver.issue(method, &by, "").await,
                None => result,
            };
        }
        Reply::Failed => {}
    }
    (request.locator, request.by) = alternatives.swap_remove(chosen);
    run(&sites[chosen], request, pin!(std::future::ready(result)), None).await
}

/// Takes a call along the way of a lookup, and returns what the test gets.
pub(crate) async fn run<R: Searchable>(
    site: &'static Site,
    request: Request<'_, R>,
    mut call: Pin<&mut (dyn Future<Output = Issued<R::Library>> + Send + '_)>,
    postponed: Option<&Mutex<Vec<ByOf<R>>>>,
) -> Issued<R::Library> {
    // The books are kept while the browser works, unless the call acts: then the screen may be needed first.
    let mut early = None;
    if !site.method.acts() {
        match poll_fn(|context| Poll::Ready(call.as_mut().poll(context))).await {
            Poll::Ready(result) => early = Some(result),
            // The command passes through other tasks, which may all share this thread.
            Poll::Pending => tokio::task::yield_now().await,
        }
    }
    let made = Made { method: site.method, request, result: Mutex::new(None), postponed };
    {
        let original = pin!(async {
            let result = match early {
                Some(result) => result,
                None => call.as_mut().await,
            };
            let reply = reply::<R::Library>(site.method, &result);
            *made.result() = Some(result);
            reply
        });
        let Request { receiver, locator, .. } = &made.request;
        let asked = Asked { site, locator, session: receiver.session().await, searched: receiver.searched() };
        lookup::run(asked, &made, original).await;
    }
    let result = made.result().take();
    let result = match result {
        Some(result) => result,
        None => call.await,
    };
    // Selecting is also an action on the list of options, which may itself have been healed.
    if site.method == Method::Select
        && let Some(list) = id_of(&*made.request.receiver)
    {
        let succeeded = result.is_ok();
        lookup::acted(site.package, &made.request.receiver.session().await, &list, succeeded).await;
    }
    result
}

impl<R: Searchable> Made<'_, R> {
    fn result(&self) -> MutexGuard<'_, Option<Issued<R::Library>>> {
        self.result.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn issue(&self, locator: Option<&Locator>) -> Issued<R::Library> {
        let Request { receiver, by, value, .. } = &self.request;
        receiver
            .issue(self.method, &locator.map_or_else(|| by.clone(), |new| R::Library::by(new, Some(by))), value)
            .await
    }
}

fn reply<L: Library>(method: Method, result: &Issued<L>) -> Reply {
    match result {
        Ok(Hit::Nothing) => Reply::Miss,
        Ok(Hit::All(elements)) if elements.is_empty() => Reply::Miss,
        Ok(Hit::Answer(yes)) if *yes == (method == Method::Gone) => Reply::Miss,
        Ok(Hit::Done) if method == Method::Gone => Reply::Miss,
        Ok(Hit::All(elements)) => Reply::Found(elements.iter().filter_map(id_of).collect()),
        Ok(Hit::One(element)) => Reply::Found(id_of(element).into_iter().collect()),
        Ok(Hit::Form(form)) if method == Method::Form => Reply::Found(id_of(form).into_iter().collect()),
        Ok(Hit::Form(_) | Hit::Done | Hit::Answer(_)) => Reply::Found(Vec::new()),
        Err(error) if L::is_miss(error) => Reply::Miss,
        Err(_) => Reply::Failed,
    }
}

pub(crate) fn id_of(found: &impl Searchable) -> Option<ElementId> {
    Some(found.searched()?.id()?.to_owned())
}

impl<R: Searchable> Call for Made<'_, R> {
    fn try_with<'a>(&'a self, locator: Option<&'a Locator>) -> Pending<'a, Reply> {
        Box::pin(async move { reply::<R::Library>(self.method, &self.issue(locator).await) })
    }

    fn repeat_with<'a>(&'a self, locator: Option<&'a Locator>) -> Pending<'a, Reply> {
        Box::pin(async move {
            if let Some((postponed, new)) = self.postponed.zip(locator) {
                let by = R::Library::by(new, Some(&self.request.by));
                postponed.lock().unwrap_or_else(PoisonError::into_inner).push(by);
                return Reply::Miss;
            }
            let result = self.issue(locator).await;
            let reply = reply::<R::Library>(self.method, &result);
            if reply != Reply::Miss {
                *self.result() = Some(result);
            }
            reply
        })
    }

    fn would_find<'a>(&'a self, locator: &'a Locator) -> Pending<'a, bool> {
        Box::pin(async move {
            let Request { receiver, by, .. } = &self.request;
            let (method, by) = (self.method.at_once(), R::Library::by(locator, Some(by)));
            !method.acts()
                && matches!(reply::<R::Library>(method, &receiver.issue(method, &by, "").await), Reply::Found(_))
        })
    }

    fn give(&self, elements: &[ElementId]) -> bool {
        let element = |id: &ElementId| self.request.receiver.element(id);
        let hit = match (self.method, elements) {
            (Method::Find, [only]) => element(only).map(Hit::One),
            (Method::FindAll, _) => elements.iter().map(element).collect::<Option<_>>().map(Hit::All),
            _ => None,
        };
        hit.map(|hit| *self.result() = Some(Ok(hit))).is_some()
    }

    fn explain(&self, why: &str) {
        if let Some(Err(error)) = &mut *self.result() {
            R::Library::add_to_message(error, &format!("\nhealing-locator: {why}"));
        }
    }

    fn is_filtered(&self) -> bool {
        R::Library::is_filtered(&self.request.by)
    }

    fn value(&self) -> &str {
        &self.request.value
    }
}
