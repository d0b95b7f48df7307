/** Flows from a Kafka topic. Nothing else in the project touches Kafka's client. */
@NullMarked
package org.sepia.capture.internal.kafka;

import org.jspecify.annotations.NullMarked;
