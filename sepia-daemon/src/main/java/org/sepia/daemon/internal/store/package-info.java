/** What a daemon keeps on disk: a versioned SQLite journal, and shares in files of their own. */
@NullMarked
package org.sepia.daemon.internal.store;

import org.jspecify.annotations.NullMarked;
