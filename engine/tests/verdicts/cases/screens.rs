//! Dialogs and whole screens.

use healing_locator_engine::decision::Reason::{OtherScreen, Unproven};

use super::{Case, declines, heals};

#[rustfmt::skip]
pub fn layers() -> Vec<Case> {
    let screen = |on_page: &str, title: &str, in_dialog: &str| {
        format!("<h1>Cart</h1><button {on_page}>Continue</button><dialog open><h2>{title}</h2><button {in_dialog}>Continue</button></dialog>")
    };
    vec![
        heals("25: the one in the dialog", screen("id=a", "Gift wrap", "id=b @"), screen("id=c", "Gift wrap", "id=d @")),
        heals("25: the one on the page", screen("id=a @", "Gift wrap", "id=b"), screen("id=b @", "Gift wrap", "id=a")),
        declines("25: the dialog is closed", OtherScreen, screen("id=a", "Gift wrap", "id=b @"), "<h1>Cart</h1><button id=c>Continue</button>"),
        declines("25: another dialog", OtherScreen, screen("id=a", "Gift wrap", "id=b @"), screen("id=c", "Empty the cart?", "id=d")),
        declines("25: only a dialog has one", OtherScreen, "<h1>Cart</h1><p>Two ferns</p><button @>Continue</button>", "<h1>Cart</h1><p>Two ferns</p><dialog open><p>Stay signed in?</p><button>Continue</button></dialog>"),
    ]
}

#[rustfmt::skip]
pub fn screens() -> Vec<Case> {
    let nav = "<nav><a href=/>Home</a> <a href=/checkout>Checkout</a> <a href=/returns>Returns</a></nav>";
    let shop = format!("<title>Shop</title>{nav}<h1>Plants</h1><button id=basket @>Basket</button>");
    let wizard = |title: &str, heading: &str, id: &str| {
        format!("<title>{title}</title>{nav}<h1>{heading}</h1><form><label>Name <input name=name></label><button id={id} @>Continue</button></form>")
    };
    let untitled = |title: &str| wizard(title, "", "a").replace("<h1></h1>", "");
    let checkout = wizard("Checkout - Shop", "Checkout", "a");
    vec![
        declines("18: a blank page", OtherScreen, &shop, ""),
        declines("18: an error page", OtherScreen, &shop, "<title>500</title><h1>Internal Server Error</h1>"),
        declines("18: an error in the site's frame", OtherScreen, &shop, format!("<title>Shop</title>{nav}<h1>Something went wrong</h1><button>Basket</button>")),
        declines("18: a login page", OtherScreen, &shop, format!("<title>Shop</title>{nav}<form><input name=user><input type=password><button>Sign in</button></form>")),
        declines("18: a bare page and a bare error", OtherScreen, "<button id=basket @>Basket</button>", "<pre>Not found</pre>"),
        declines("18: a bare page and a bare login", OtherScreen, "<button id=basket @>Basket</button>", "<input type=password><button>Log in</button>"),
        declines("27: another wizard", OtherScreen, &checkout, wizard("Returns - Shop", "Returns", "b")).at("/checkout", "/returns"),
        declines("27: another wizard, as saved files", OtherScreen, &checkout, wizard("Returns - Shop", "Returns", "b")),
        declines("27: only the heading tells", OtherScreen, wizard("Shop", "Checkout", "a"), wizard("Shop", "Returns", "b")).at("/", "/"),
        declines("27: only half of the heading tells", OtherScreen, wizard("Shop", "Checkout: step 2", "a"), wizard("Shop", "Returns: step 2", "b")).at("/", "/"),
        declines("27: the title and route tell", OtherScreen, wizard("Checkout", "Your details", "a"), wizard("Returns", "Your details", "b")).at("/checkout/2", "/returns/2"),
        declines("27: the title and heading tell", OtherScreen, &checkout, wizard("Returns - Shop", "Return an item", "b")).at("/app", "/app"),
        heals("16: another record", wizard("Order 17", "Order 17", "a"), wizard("Order 93", "Order 93", "b")).at("/order/17", "/order/93"),
        declines("16: another record names the page", Unproven, wizard("Ada", "Ada", "a"), wizard("Grace", "Grace", "b")).at("/user/17", "/user/93"),
        heals("a greeting for another user", wizard("Shop", "Welcome back, Ada", "a"), wizard("Shop", "Welcome back, Grace", "b")).at("/", "/"),
        heals("the parts of a title change places", untitled("Shop - Checkout"), untitled("Checkout | Shop")),
        heals("the product has another version", untitled("Home 2 | Checkout"), untitled("Home 3 | Checkout")),
        declines("a title names another step", Unproven, untitled("Step 2 | Checkout"), untitled("Step 3 | Checkout")),
        declines("a title gains a part", Unproven, untitled("Orders | Shop"), untitled("Archived | Orders | Shop")),
        heals("a heading leaves a word to the title", wizard("Express checkout", "Express checkout", "a"), wizard("Express checkout", "Checkout", "b")),
        declines("a heading loses a word that nothing else says", Unproven, wizard("Checkout", "Express checkout", "a"), wizard("Checkout", "Checkout", "b")),
        heals("a heading gains a version", &checkout, wizard("Checkout - Shop", "Checkout <small>v2.1</small>", "b")),
        declines("a heading's number gives way to another", Unproven, wizard("Shop", "Step <b>1</b>", "a"), wizard("Shop", "Step <b>2</b>", "b")),
        heals("a page moves to another route", &checkout, wizard("Checkout - Shop", "Checkout", "b")).at("/v1/checkout", "/shop/pay"),
        declines("a heading is reworded", Unproven, &checkout, wizard("Checkout - Shop", "Almost there", "b")).at("/checkout", "/checkout"),
        heals("a redesign", &checkout, "<title>Checkout | Fernery</title><aside><a href=/>Start page</a></aside><main style=margin:200px><h2>Checkout</h2><div><input name=name placeholder='Full name'></div><div><button class=primary @><span>Next</span></button></div></main>").at("/checkout", "/checkout"),
    ]
}
