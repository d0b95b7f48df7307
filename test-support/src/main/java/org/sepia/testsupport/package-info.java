/**
 * What the tests of several modules share: declared needs, child processes, and the listings and
 * samples of {@code compatibility/}. It uses no other module, and is not shipped.
 */
@NullMarked
package org.sepia.testsupport;

import org.jspecify.annotations.NullMarked;
