//! Written by the fitting program: see docs/matching.md.

#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub(super) const FITTED: super::Weights = [
    -4.91, // base
    2.83, // name
    1.62, // name contained
    0.25, // same name
    1.37, // only one so named
    -4.14, // other name
    -1.84, // words swapped
    -1.38, // other text
    -0.25, // name lost
    -1.08, // partial name, elsewhere
    2.94, // name hinted
    3.42, // icon
    -1.26, // other icon
    2.51, // id
    1.29, // class
    2.10, // data
    3.07, // link
    -1.93, // other link
    2.99, // field
    -1.50, // other field
    0.25, // type
    -3.05, // other type
    1.39, // same look
    2.26, // unchanged
    0.18, // shape
    -0.50, // visibility
    -3.00, // other layer
    6.00, // children
    -3.20, // other children
    1.64, // parent
    -1.16, // among newcomers
    -0.79, // gap closed
    -1.26, // unlike its peers
    -0.25, // other region
    -4.06, // former parent
    0.25, // tag path
    1.30, // neighbours
    0.50, // slot
    0.18, // sibling position
    2.72, // geometry
    0.70, // size
    1.98, // row
    -2.11, // other row
];
