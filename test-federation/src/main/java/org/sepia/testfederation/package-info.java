/** Peers' folders, new or as a release left them, for the tests of several modules. Not shipped. */
@NullMarked
package org.sepia.testfederation;

import org.jspecify.annotations.NullMarked;
