//! Written by the fitting program: see docs/matching.md.

#[rustfmt::skip]
#[allow(clippy::approx_constant)]
pub(super) const FITTED: super::Weights = [
    -4.95, // base
    2.58, // name
    1.53, // name contained
    0.25, // same name
    1.39, // only one so named
    -4.15, // other name
    -1.86, // words swapped
    -1.34, // other text
    -0.35, // name lost
    -0.52, // partial name, elsewhere
    2.89, // name hinted
    3.53, // icon
    -1.34, // other icon
    2.52, // id
    1.26, // class
    2.08, // data
    3.07, // link
    -1.92, // other link
    2.99, // field
    -1.50, // other field
    0.25, // type
    -2.27, // other type
    1.01, // same look
    2.17, // unchanged
    0.18, // shape
    -0.50, // visibility
    -3.00, // other layer
    6.00, // children
    -3.24, // other children
    1.65, // parent
    -1.42, // among newcomers
    -0.88, // gap closed
    -1.39, // unlike its peers
    -0.25, // other region
    -4.07, // former parent
    0.25, // tag path
    1.63, // neighbours
    0.50, // slot
    0.18, // sibling position
    2.54, // geometry
    0.59, // size
    1.56, // row
    -2.10, // other row
];
