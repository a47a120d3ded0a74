use fantoccini::Client;
use healing_locator::healing_locator;

#[healing_locator]
struct Page;

#[healing_locator::test]
const NOT_A_FUNCTION: u8 = 0;

#[healing_locator::test]
fn not_async(_c: Client) {}

#[healing_locator::test]
async fn without_a_client() {}

#[healing_locator::test]
async fn with_two(_c: Client, _other: u8) {}

#[healing_locator::test]
async fn generic<T>(_c: Client) {}

#[healing_locator::test]
#[tokio::test]
async fn with_two_runners(_c: Client) {}

fn main() {}
