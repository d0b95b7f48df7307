/**
 * From files on one machine to a job: who the input peers are, what they hold, the bounds that fit
 * it, and whether the heap has room.
 */
@NullMarked
package org.sepia.local.internal;

import org.jspecify.annotations.NullMarked;
