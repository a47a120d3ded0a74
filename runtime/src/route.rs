//! Tells fantoccini's methods from others of the same name, by type, at compile time.
//!
//! The macro sees only syntax. So it leaves each call as it was written and passes the receiver,
//! the locator and the result through the probes here. For any other type they all do nothing.

use std::{any::type_name, borrow::Cow, ops::Deref, pin::pin};

use fantoccini::{
    Client,
    elements::{Element, Form, ShadowRoot},
    error::CmdError,
};

use crate::{
    lookup::{self, Hit, Receiver, Request},
    site::{Package, Site},
};

/// The traits that an expansion needs in scope, without their names.
pub mod probes {
    pub use super::{
        Direct as _, Lent as _, OtherAction as _, OtherArgument as _, OtherCall as _, OtherReceiver as _,
        OtherValue as _, Shared as _, ThroughOne as _, ThroughThree as _, ThroughTwo as _,
    };
}

/// Stands for a receiver or argument that is not fantoccini's.
#[derive(Debug)]
pub struct Foreign;

/// The types that have lookups.
pub trait Searchable: Clone + 'static {
    fn receiver(this: Cow<'_, Self>) -> Receiver<'_>;
}

macro_rules! searchable {
    ($($kind:ident),*) => {$(
        impl Searchable for $kind {
            fn receiver(this: Cow<'_, Self>) -> Receiver<'_> {
                Receiver::$kind(this)
            }
        }
    )*};
}
searchable!(Client, Element, ShadowRoot, Form);

/// The types whose `find` and `find_all` are known to be fantoccini's, which take `&self`.
pub trait Finds: Searchable {}

impl Finds for Client {}
impl Finds for Element {}
impl Finds for ShadowRoot {}

/// Called as `(&&&&&&Probe::<_, LENT>(&receiver)).healing_receiver()`. Method resolution peels off one
/// reference at a time, so the impl with the fewest dereferences of the receiver wins.
///
/// The receiver is cloned, as a user's method of the same name may move or change it, unless it is
/// a shared reference or is `LENT`: a place that is searched with `find`, `find_all` or a wait.
#[derive(Debug)]
pub struct Probe<'a, T: ?Sized, const LENT: bool>(pub &'a T);

pub trait Shared<'a> {
    fn healing_receiver(&self) -> Receiver<'a>;
}

impl<'a, T: Searchable, const LENT: bool> Shared<'a> for &&&&&Probe<'_, &'a T, LENT> {
    fn healing_receiver(&self) -> Receiver<'a> {
        T::receiver(Cow::Borrowed(*self.0))
    }
}

pub trait Lent<'a> {
    fn healing_receiver(&self) -> Receiver<'a>;
}

impl<'a, T: Finds> Lent<'a> for &&&&&Probe<'a, T, true> {
    fn healing_receiver(&self) -> Receiver<'a> {
        T::receiver(Cow::Borrowed(self.0))
    }
}

fn cloned<T: Searchable>(receiver: &T) -> Receiver<'static> {
    T::receiver(Cow::Owned(receiver.clone()))
}

macro_rules! probe {
    ($name:ident($($dereference:tt)*) for $probe:ty where $($bounds:tt)*) => {
        pub trait $name {
            fn healing_receiver(&self) -> Receiver<'static>;
        }

        impl<T: ?Sized, const LENT: bool> $name for $probe where $($bounds)* {
            fn healing_receiver(&self) -> Receiver<'static> {
                cloned(self.0 $($dereference)*)
            }
        }
    };
}
probe!(Direct() for &&&&Probe<'_, T, LENT> where T: Searchable);
probe!(ThroughOne(.deref()) for &&&Probe<'_, T, LENT> where T: Deref<Target: Searchable>);
probe!(ThroughTwo(.deref().deref()) for &&Probe<'_, T, LENT> where T: Deref<Target: Deref<Target: Searchable>>);
probe!(
    ThroughThree(.deref().deref().deref()) for &Probe<'_, T, LENT>
    where T: Deref<Target: Deref<Target: Deref<Target: Searchable>>>
);

pub trait OtherReceiver {
    fn healing_receiver(&self) -> Foreign {
        Foreign
    }
}

impl<T: ?Sized, const LENT: bool> OtherReceiver for Probe<'_, T, LENT> {}

// Below, an inherent method serves fantoccini's types, and a trait's of the same name all others.

/// What is known of a call so far, and its next argument.
#[derive(Debug)]
pub struct Argument<K, A>(pub K, pub A);

impl<'a> Argument<Receiver<'a>, &fantoccini::Locator<'_>> {
    pub fn healing_locator(self) -> Request<'a> {
        Request::new(self.0, *self.1)
    }
}

impl<'a, V: AsRef<str>> Argument<Request<'a>, &V> {
    pub fn healing_value(self) -> Request<'a> {
        self.0.with_value(self.1.as_ref())
    }
}

pub trait OtherArgument: Sized {
    fn healing_locator(self) -> Foreign {
        Foreign
    }
}

pub trait OtherValue: Sized {
    fn healing_value(self) -> Foreign {
        Foreign
    }
}

impl<K, A> OtherArgument for Argument<K, A> {}
impl<K, A> OtherValue for Argument<K, A> {}

/// What a call returned, and what is known of the call.
#[derive(Debug)]
pub struct Call<F, K>(pub F, pub K);

impl<F: Future<Output = Result<T, CmdError>> + Send, T: Returned> Call<F, Request<'_>> {
    pub async fn healing_call(self, site: &'static Site) -> Result<T, CmdError> {
        let Self(call, request) = self;
        // A type that dereferences to a client may have its own method of this name.
        if !type_name::<F>().starts_with("fantoccini::") {
            return call.await;
        }
        let original = pin!(async move { call.await.map(T::into_hit) });
        let hit = Box::pin(lookup::run(site, request, original)).await?;
        T::from_hit(hit).ok_or(CmdError::NotW3C(serde_json::Value::Null))
    }
}

impl<F: Future<Output = Result<T, CmdError>>, T: Followed> Call<F, Receiver<'_>> {
    pub async fn healing_action(self, package: Package) -> Result<T, CmdError> {
        let result = self.0.await;
        if let Receiver::Element(element) = &self.1 {
            T::follow(package, element, &result);
        }
        result
    }
}

/// What the methods of an element return that are no lookups, but matter to the lookups around them.
pub trait Followed: Sized {
    fn follow(package: Package, element: &Element, result: &Result<Self, CmdError>);
}

impl Followed for () {
    fn follow(package: Package, element: &Element, result: &Result<Self, CmdError>) {
        lookup::acted(package, element, result.is_ok());
    }
}

impl Followed for ShadowRoot {
    fn follow(package: Package, host: &Element, result: &Result<Self, CmdError>) {
        if let Ok(root) = result {
            lookup::entered(package, host, root);
        }
    }
}

pub trait OtherCall<F> {
    fn healing_call(self, site: &'static Site) -> F;
}

pub trait OtherAction<F> {
    fn healing_action(self, package: Package) -> F;
}

impl<F, K> OtherCall<F> for Call<F, K> {
    fn healing_call(self, _: &'static Site) -> F {
        self.0
    }
}

impl<F, K> OtherAction<F> for Call<F, K> {
    fn healing_action(self, _: Package) -> F {
        self.0
    }
}

/// What fantoccini's lookups return.
pub trait Returned: Sized + Send {
    fn into_hit(self) -> Hit;
    fn from_hit(hit: Hit) -> Option<Self>;
}

macro_rules! returned {
    ($($variant:ident($kind:ty)),*) => {$(
        impl Returned for $kind {
            fn into_hit(self) -> Hit {
                Hit::$variant(self)
            }

            fn from_hit(hit: Hit) -> Option<Self> {
                if let Hit::$variant(value) = hit { Some(value) } else { None }
            }
        }
    )*};
}
returned!(One(Element), All(Vec<Element>), Form(Form), Done(()));
