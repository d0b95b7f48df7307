package org.sepia.inputpeer.internal.feed;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.ImmutableSortedMap;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.internal.BadInputException;
import org.sepia.capture.internal.filter.FlowFilter;
import org.sepia.capture.internal.flow.FlowRecord;
import org.sepia.capture.internal.flow.NetworkContext;
import org.sepia.capture.internal.flow.Prefix;
import org.sepia.capture.internal.plain.TableOptions;
import org.sepia.federation.internal.edition.Batch;
import org.sepia.federation.internal.edition.JobTerms;
import org.sepia.inputpeer.internal.daemon.InputNodeFixture;
import org.sepia.inputpeer.internal.summary.KeyBudget;
import org.sepia.inputpeer.internal.summary.NeverShare;
import org.sepia.internal.window.Layout;
import org.sepia.protocol.Bounds;
import org.sepia.protocol.Input;
import org.sepia.protocol.Key;
import org.sepia.protocol.KeyFormat;
import org.sepia.protocols.Sum;
import org.sepia.protocols.TopK;

class JobInputsTest {
  private static final Bounds EVENTS =
      Bounds.events(2, 10, new KeyFormat(Set.of(Key.Kind.IPV4), 32));

  private static JobTerms job(Bounds bounds, Map<String, String> summary) {
    return InputNodeFixture.job(
        "j", "flows", bounds.kind() == Input.Kind.VECTOR ? new Sum() : new TopK(), bounds, summary);
  }

  private static NeverShare never() throws BadInputException {
    return new NeverShare(List.of(Prefix.parse("10.1.0.0/16"), Prefix.parse("2001:db8:1::/48")));
  }

  private static void refused(Bounds bounds, Map<String, String> summary, String cause) {
    assertThatThrownBy(() -> JobSettings.check(job(bounds, summary)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void refusesAJobWhoseSummaryIsWrongOrDoesNotFit() {
    JobSettings.check(
        job(EVENTS, Map.of("feature", "src-ip", "count", "bytes", "filter", "proto udp")));
    refused(EVENTS, Map.of("feature", "colour"), "no such feature");
    refused(EVENTS, Map.of("feature", "src-ip", "count", "cats"), "no such count");
    refused(EVENTS, Map.of("feature", "src-ip", "filter", "proto ("), "character 7");
    refused(EVENTS, Map.of("count", "bytes"), "has no feature");
    refused(EVENTS, Map.of("feature", "dst-port"), "do not admit");
    refused(EVENTS, Map.of("feature", "volume"), "has no events");
    refused(Bounds.vector(1024, 10), Map.of("feature", "dst-port"), "65536");
  }

  /** The few keys that are left are within the bounds, so only the flag can tell. */
  @Test
  void anInputThatLostKeysIsSharedAsClippedOrNotAtAll() throws BadInputException {
    Bounds wide = Bounds.events(50, 10, EVENTS.keyFormat());
    JobTerms job = job(wide, Map.of("feature", "src-ip"));
    JobInputs inputs =
        new JobInputs(
            List.of(job), List.of(), never(), NetworkContext.NONE, List.of(), TableOptions.DEFAULT);
    new KeyBudget(2000).cover(inputs.summaries().tables());
    FlowRecord flow = new FlowRecord();
    flow.ipVersion = 4;
    flow.flows = 1;
    for (flow.srcLow = 1; flow.srcLow < 40; flow.srcLow++) {
      inputs.summaries().add(flow);
    }
    Reading reading = inputs.finish("flows");
    assertThat(wide.admits(reading.input(job))).isTrue();

    Batch batch =
        new Batch(
            InputNodeFixture.edition(1, InputNodeFixture.START, 60, job),
            "flows",
            InputNodeFixture.START);
    assertThat(reading.share(batch).account()).contains("clipped", "too many values");

    JobTerms exact =
        new JobTerms(
            "j",
            "flows",
            new Layout(new TopK(), job.layout().job().withClipping(false)),
            ImmutableSortedMap.of());
    assertThatThrownBy(() -> reading.fits(exact)).hasMessageContaining("allows no clipping");
  }

  @Test
  void leavesOutAndCountsFlowsThatTouchTheNeverShareList() throws BadInputException {
    JobInputs inputs =
        new JobInputs(
            List.of(job(Bounds.vector(256, 10), Map.of("feature", "protocol"))),
            List.of(),
            never(),
            NetworkContext.NONE,
            List.of(),
            TableOptions.DEFAULT);
    for (long[] ends : new long[][] {{0x0a010203, 1}, {1, 0x0a01ffff}, {0x0a020000, 1}}) {
      FlowRecord flow = new FlowRecord();
      flow.ipVersion = 4;
      flow.srcLow = ends[0];
      flow.dstLow = ends[1];
      flow.protocol = 17;
      flow.flows = 1;
      inputs.summaries().add(flow);
    }
    Reading reading = inputs.finish("flows");
    assertThat(reading.withheld()).isEqualTo(2);
    assertThat(requireNonNull(reading.inputs().get("j")).values()[17]).isOne();
  }

  @Test
  void theListCoversEveryKindOfKeyThatNamesItsAddresses() throws BadInputException {
    NeverShare never = never();
    assertThat(
            List.of(
                "10.1.2.3",
                "::ffff:10.1.2.3",
                "10.1.2.3:80",
                "10.1.2.0/24",
                "10.0.0.0/8",
                "2001:db8:1::1",
                "[2001:db8:1::1]:443",
                "2001:db8::/32",
                "10.1.2.3+1:2009187",
                "22+10.0.0.0/8",
                "http://010.001.002.003/a",
                "7.10.1.2.3",
                "2001:DB8:1::1+80",
                "src:2001:db8:1:0:0:0:0:1:443",
                "6+2001:db8::/32"))
        .allMatch(key -> never.covers(Key.parse(key)));
    assertThat(
            List.of(
                "10.2.0.0",
                "10.0.255.255:80",
                "10.0.0.0/16",
                "::a01:203",
                "2001:db8:2::/48",
                "167838211",
                "110.1.2.3+1:2009187",
                "2001:db8:2::1+80",
                "Scan::Port_Scan",
                "text"))
        .noneMatch(key -> never.covers(Key.parse(key)));
  }

  @Test
  void aTableLosesItsListedKeysBeforeItIsClipped(@TempDir Path folder) throws Exception {
    JobTerms job = job(EVENTS, Map.of());
    Path table =
        Files.writeString(
            folder.resolve("t.csv"), "10.1.0.1,99\n192.0.2.1,50\n192.0.2.2,2\n192.0.2.3,1\n");
    JobInputs inputs =
        new JobInputs(
            List.of(job, job),
            List.of(),
            never(),
            NetworkContext.NONE,
            List.of(),
            TableOptions.DEFAULT);
    inputs.summaries().addFiles(table, null);
    Reading reading = inputs.finish("table");
    assertThat(reading.shared(job).events())
        .isEqualTo(Map.of(Key.parse("192.0.2.1"), 10L, Key.parse("192.0.2.2"), 2L));
    assertThat(reading.withheld()).isOne();
  }

  private static Reading reading(Map<String, String> summary, FlowRecord... records)
      throws BadInputException {
    JobInputs inputs =
        new JobInputs(
            List.of(job(EVENTS, summary)),
            List.of(),
            never(),
            NetworkContext.NONE,
            List.of(),
            TableOptions.DEFAULT);
    List.of(records).forEach(inputs.summaries()::add);
    return inputs.finish("flows");
  }

  @Test
  void aRunningTotalThatAnEarlierWindowCountedInPartIsMarkedAsClipped() throws BadInputException {
    FlowRecord first = new FlowRecord();
    first.ipVersion = 4;
    first.bytes = 5;
    FlowRecord second = new FlowRecord();
    second.copy(first);
    second.repeatedBytes = 5;
    Map<String, String> bytes = Map.of("feature", "src-ip", "count", "bytes");
    assertThat(reading(bytes, first, second).shed()).isEmpty();
    first.earlierTotal = true;
    assertThat(reading(bytes, first, second).shed()).containsExactly("j");
    assertThat(reading(bytes, first).shed()).isEmpty();
    assertThat(reading(Map.of("feature", "src-ip"), first, second).shed()).isEmpty();
  }

  @Test
  void pickedKeysOfWhichManyAreNoAddressesAreMarkedAsClipped() throws BadInputException {
    FlowRecord address = new FlowRecord();
    address.key = "192.0.2.1";
    FlowRecord name = new FlowRecord();
    name.key = "host.example";
    assertThat(reading(Map.of("feature", "src-ip"), address).shed()).isEmpty();
    assertThat(reading(Map.of("feature", "src-ip"), address, name).shed()).containsExactly("j");
  }

  @Test
  void aFilterDoesNotTakeAMissingPortForZero() throws BadInputException {
    FlowRecord login = new FlowRecord();
    login.ipVersion = 4;
    login.protocol = FlowRecord.TCP;
    login.srcPort = 40_000;
    FlowFilter low = FlowFilter.parse("port < 1024");
    assertThat(low.matches(login)).isTrue();
    login.absent = FlowRecord.DST_PORT;
    assertThat(low.matches(login)).isFalse();
    assertThat(FlowFilter.parse("port 40000").matches(login)).isTrue();
    login.absent = 0;
    login.portsUnknown = true;
    assertThat(low.matches(login)).isFalse();
  }
}
