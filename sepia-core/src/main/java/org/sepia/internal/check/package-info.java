/** What the public types ask of the cleartext back end beyond the API. */
@NullMarked
package org.sepia.internal.check;

import org.jspecify.annotations.NullMarked;
