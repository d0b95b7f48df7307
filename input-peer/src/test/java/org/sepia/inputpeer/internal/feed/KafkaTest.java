package org.sepia.inputpeer.internal.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.sepia.inputpeer.internal.feed.EventWindowsFixture.batch;
import static org.sepia.inputpeer.internal.feed.EventWindowsFixture.ports;

import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.sepia.capture.internal.stream.FlowSource;

/** Against a real broker on loopback, which asks for a password. */
@Timeout(120)
class KafkaTest {
  private static final String LOGIN =
      "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"sepia\" password=\"open-sesame\"";
  private static final Properties CLIENT = new Properties();
  private static final Deque<AutoCloseable> RUNNING = new ArrayDeque<>();

  private final EventWindowsFixture fixture;

  KafkaTest(@TempDir Path folder) {
    fixture = new EventWindowsFixture(folder);
  }

  @BeforeAll
  static void startBroker(@TempDir Path folder) throws Exception {
    Properties server = new Properties();
    try (ServerSocket one = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket two = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String broker = "127.0.0.1:" + one.getLocalPort();
      String controller = "127.0.0.1:" + two.getLocalPort();
      server.put("listeners", "SASL_PLAINTEXT://" + broker + ",CONTROLLER://" + controller);
      server.put("controller.quorum.voters", "1@" + controller);
      CLIENT.put("bootstrap.servers", broker);
    }
    server.put("node.id", "1");
    server.put("process.roles", "broker,controller");
    server.put("controller.listener.names", "CONTROLLER");
    server.put("inter.broker.listener.name", "SASL_PLAINTEXT");
    server.put(
        "listener.security.protocol.map", "SASL_PLAINTEXT:SASL_PLAINTEXT,CONTROLLER:PLAINTEXT");
    server.put("sasl.enabled.mechanisms", "PLAIN");
    server.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    server.put(
        "listener.name.sasl_plaintext.plain.sasl.jaas.config",
        LOGIN + " user_sepia=\"open-sesame\";");
    server.put("log.dirs", folder.resolve("log").toString());
    server.put("log.cleaner.dedupe.buffer.size", "2097152");
    server.put("offsets.topic.replication.factor", "1");
    server.put("offsets.topic.num.partitions", "1");
    CLIENT.put("security.protocol", "SASL_PLAINTEXT");
    CLIENT.put("sasl.mechanism", "PLAIN");
    CLIENT.put("sasl.jaas.config", LOGIN + ";");
    String[] format = {
      "format",
      "-t",
      Uuid.randomUuid().toString(),
      "-c",
      store(server, folder.resolve("server")).toString()
    };
    assertThat(StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream())))
        .isZero();
    KafkaRaftServer kafka = new KafkaRaftServer(KafkaConfig.fromProps(server), Time.SYSTEM);
    RUNNING.push(kafka::shutdown);
    kafka.startup();
  }

  @AfterAll
  static void stop() throws Exception {
    while (!RUNNING.isEmpty()) {
      RUNNING.pop().close();
    }
  }

  private static Path store(Properties properties, Path file) throws IOException {
    try (Writer out = Files.newBufferedWriter(file)) {
      properties.store(out, null);
    }
    return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-------"));
  }

  private FlowSource source(String options) throws IOException {
    store(CLIENT, fixture.folder.resolve("kafka.properties"));
    return fixture
        .setup(
            "kafka = \"%s\"\nkafka-properties = \"kafka.properties\"\n%s"
                .formatted(CLIENT.get("bootstrap.servers"), options))
        .sources()
        .get(0);
  }

  /** Flows of one packet in ten, spread over three partitions, and a message that is none. */
  private static void produce(int second, int port, int flows) {
    String json =
        "{\"time_flow_end_ns\":%s000000,\"sampling_rate\":10,\"packets\":1,\"src_addr\":\"192.0.2.1\",\"proto\":\"TCP\",\"dst_port\":%s}"
            .formatted(EventWindowsFixture.millis(second), port);
    try (KafkaProducer<String, String> producer =
        new KafkaProducer<>(CLIENT, new StringSerializer(), new StringSerializer())) {
      for (int i = 0; i <= flows; i++) {
        var unused =
            producer.send(
                new ProducerRecord<>("flow-messages", i % 3, null, i < flows ? json : "{"));
      }
    }
  }

  private EventWindows start(String options) throws IOException {
    EventWindows windows = fixture.start("", source(options));
    RUNNING.push(windows::close);
    return windows;
  }

  /** The source asks the broker at most every 100 ms of real time, and is taken at its word. */
  private void runAt(int second, EventWindows windows) throws InterruptedException {
    for (int round = 0; round < 2; round++) {
      Thread.sleep(110);
      fixture.runAt(second + round, windows);
    }
    assertThat(windows.problems()).isEmpty();
  }

  private static long committed(Admin admin) throws Exception {
    return admin
        .listConsumerGroupOffsets("sepia-flows")
        .partitionsToOffsetAndMetadata()
        .get()
        .values()
        .stream()
        .mapToLong(offset -> offset.offset())
        .sum();
  }

  @Test
  void offsetsWaitForTheJournalSoThatCrashesAndDividedPartitionsLoseNothing() throws Exception {
    try (Admin admin = Admin.create(CLIENT)) {
      admin.createTopics(List.of(new NewTopic("flow-messages", 3, (short) 1))).all().get();
      produce(1, 80, 3000);
      EventWindows crashing = start("");
      runAt(2, crashing);
      assertThat(committed(admin)).isZero();

      EventWindows resumed = start("");
      runAt(60, resumed);
      produce(59, 80, 300);
      produce(61, 443, 600);
      runAt(70, resumed);
      assertThat(ports(EventWindowsFixture.reading(resumed, 0))).isEqualTo(Map.of(80, 33_000L));
      assertThat(resumed.leftOut()).containsEntry("unreadable_records", 3L);
      assertThat(committed(admin)).isZero();
      resumed.journalled(batch(0));
      runAt(72, resumed);
      assertThat(committed(admin)).isEqualTo(3001);

      // Two other hosts take over in the middle of a window, with only the group's offsets.
      long packets = 0;
      for (String partitions : List.of("[0]", "[1, 2]")) {
        Files.delete(fixture.folder.resolve("feed.json"));
        fixture.now = batch(90).start();
        EventWindows member = start("kafka-partitions = " + partitions);
        runAt(130, member);
        packets += ports(EventWindowsFixture.reading(member, 60)).getOrDefault(443, 0L);
      }
      assertThat(packets).isEqualTo(6000);
    }
  }

  @Test
  void aWrongPasswordIsReportedAndNotQuoted() throws Exception {
    FlowSource source = source("");
    Path file = fixture.folder.resolve("kafka.properties");
    Files.writeString(file, Files.readString(file).replace("open-sesame", "open-barley"));
    assertThatThrownBy(() -> source.opener().open(null))
        .hasMessageContaining("SaslAuthenticationException")
        .hasMessageNotContaining("barley");
    Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
    assertThatThrownBy(() -> source.opener().open(null)).hasMessageContaining("chmod");
  }
}
