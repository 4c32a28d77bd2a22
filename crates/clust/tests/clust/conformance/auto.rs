use clust::Auto;
use clust_testkit::conforms;

use super::{Any, Traits};

conforms!(free, Any(|_| Auto::new().into(), Traits { rows: 900, ..Traits::default() }));
conforms!(given, Any(|_| Auto::new().k(3).into(), Traits { rows: 900, ..Traits::default() }));
