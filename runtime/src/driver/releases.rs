//! The releases that we serve. Each needs its line here, and a feature and a dependency in the manifest.

/// The releases of a library that share one minor version.
#[derive(Clone, Copy, Debug)]
pub struct Release {
    /// The cargo feature that serves it, such as `thirtyfour-0-38`.
    pub feature: &'static str,
    is_built: bool,
}

/// Each line has the feature, the module to make, the dependency, and the parts of the adapter that it takes.
macro_rules! releases {
    ($($feature:literal => $module:ident($dependency:ident): $($library:ident::$part:ident),+;)*) => {
        /// Oldest first.
        pub const RELEASES: &[Release] = &[$(Release { feature: $feature, is_built: cfg!(feature = $feature) }),*];

        $(#[cfg(feature = $feature)]
        mod $module {
            use ::$dependency as library;
            $(crate::driver::$library::$part!();)+
        })*
    };
}

releases! {
    "fantoccini-0-19" => fantoccini_19(fantoccini_0_19): fantoccini::until_0_19, fantoccini::on_hyper_0_14, fantoccini::adapter;
    "fantoccini-0-20" => fantoccini_20(fantoccini_0_20): fantoccini::since_0_20, fantoccini::on_hyper_0_14, fantoccini::adapter;
    "fantoccini-0-21" => fantoccini_21(fantoccini_0_21): fantoccini::since_0_20, fantoccini::on_hyper_1, fantoccini::adapter;
    "fantoccini-0-22" => fantoccini_22(fantoccini): fantoccini::since_0_20, fantoccini::on_hyper_1, fantoccini::adapter, fantoccini::shadow_roots;
    "thirtyfour-0-35" => thirtyfour_35(thirtyfour_0_35): thirtyfour::until_0_36, thirtyfour::adapter, query::adapter;
    "thirtyfour-0-36" => thirtyfour_36(thirtyfour_0_36): thirtyfour::until_0_36, thirtyfour::adapter, query::adapter;
    "thirtyfour-0-37" => thirtyfour_37(thirtyfour_0_37): thirtyfour::since_0_37, thirtyfour::adapter, query::adapter;
    "thirtyfour-0-38" => thirtyfour_38(thirtyfour_0_38): thirtyfour::since_0_37, thirtyfour::adapter, query::adapter;
}

impl Release {
    /// The one that this feature serves.
    pub const fn of(feature: &str) -> Option<Self> {
        let mut rest = RELEASES;
        while let [first, others @ ..] = rest {
            if first.feature.eq_ignore_ascii_case(feature) {
                return Some(*first);
            }
            rest = others;
        }
        None
    }

    /// Whether this build has the feature.
    pub const fn is_built(feature: &str) -> bool {
        matches!(Self::of(feature), Some(Self { is_built: true, .. }))
    }

    /// Its library's name, and its version such as `0.38`.
    pub fn parts(self) -> (&'static str, String) {
        let (library, version) = self.feature.split_once('-').unwrap_or_default();
        (library, version.replace('-', "."))
    }
}
