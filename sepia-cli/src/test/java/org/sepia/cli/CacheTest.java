package org.sepia.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.sepia.cli.Invocation.files;
import static org.sepia.cli.Invocation.sepia;
import static org.sepia.cli.Invocation.tree;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Joiner;
import com.google.common.base.Splitter;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.sepia.testsupport.Need;
import org.sepia.testsupport.Needs;

class CacheTest {
  private static final List<Long> SIZES = List.of(700L, 5_000L, 40_000L, 10_000_000L);

  private record Get(int object, int offset, int bytes, int size) {}

  @TempDir Path folder;

  /** A few objects are popular, and a few are larger than the smallest cache. */
  private static List<Get> trace(long seed, boolean partial) {
    Random random = new Random(seed);
    int[] sizes = random.ints(300, 1, 1000).toArray();
    List<Get> trace = new ArrayList<>();
    for (int i = 0; i < 10_000; i++) {
      int object = (int) Math.pow(sizes.length, random.nextDouble());
      int size = sizes[object];
      int offset = partial && random.nextBoolean() ? random.nextInt(size) : 0;
      trace.add(new Get(object, offset, partial ? 1 + random.nextInt(size - offset) : size, size));
    }
    return trace;
  }

  private Path table(String name, List<Get> trace) throws IOException {
    StringBuilder text = new StringBuilder("time,object,bytes,offset,size\n");
    for (int i = 0; i < trace.size(); i++) {
      Get get = trace.get(i);
      text.append(Joiner.on(',').join(i, get.object(), get.bytes(), get.offset(), get.size()))
          .append('\n');
    }
    return Files.writeString(folder.resolve(name), text);
  }

  private static List<Long> figures(JsonNode size) {
    return Stream.of("hits", "hit_bytes", "upstream_bytes")
        .map(name -> size.get(name).asLong())
        .toList();
  }

  /** Byte by byte, with a list for the order. Chunks of 0 bytes are whole objects. */
  private static List<Long> plainly(List<Get> trace, long capacity, int chunkBytes, int storeOn) {
    Map<List<Integer>, Integer> cache = new LinkedHashMap<>(16, 1, true);
    Multiset<List<Integer>> requests = HashMultiset.create();
    long held = 0;
    long hits = 0;
    long hitBytes = 0;
    long upstream = 0;
    for (Get get : trace) {
      int usual = chunkBytes == 0 ? get.size() : chunkBytes;
      boolean hit = true;
      for (int start = 0; start < get.size(); start += usual) {
        int length = Math.min(usual, get.size() - start);
        int wanted =
            Math.min(start + length, get.offset() + get.bytes()) - Math.max(start, get.offset());
        if (wanted <= 0) {
          continue;
        }
        List<Integer> chunk = List.of(get.object(), start);
        requests.add(chunk);
        if (cache.get(chunk) != null) {
          hitBytes += wanted;
          continue;
        }
        hit = false;
        boolean stored = requests.count(chunk) >= storeOn && length <= capacity;
        upstream += stored || chunkBytes == 0 ? length : wanted;
        if (stored) {
          cache.put(chunk, length);
          for (held += length; held > capacity; ) {
            held -= cache.remove(cache.keySet().iterator().next());
          }
        }
      }
      hits += hit ? 1 : 0;
    }
    return List.of(hits, hitBytes, upstream);
  }

  @ParameterizedTest
  @CsvSource({"0,1", "64,1", "100,2", "800,3"})
  void partialDownloadsFareAsInAPlainSimulation(int chunkBytes, int storeOn) throws IOException {
    List<Get> trace = trace(chunkBytes, true);
    String options =
        chunkBytes == 0
            ? ""
            : "--strategy chunks --chunk-size " + chunkBytes + " --store-on " + storeOn;
    JsonNode found =
        sepia("cache --json " + options + " --size", Joiner.on(',').join(SIZES), table("t", trace))
            .json();
    assertThat(found.get("sizes").valueStream().map(CacheTest::figures))
        .isEqualTo(SIZES.stream().map(size -> plainly(trace, size, chunkBytes, storeOn)).toList());
  }

  @Test
  @Needs(Need.LIBCACHESIM)
  void wholeObjectsFareAsInLibCacheSim() throws Exception {
    Path table = table("t.csv", trace(1, false));
    JsonNode found = sepia("cache --json --size", Joiner.on(',').join(SIZES), table).json();
    Process rival =
        Need.LIBCACHESIM
            .command(
                ReportPage.ROOT.resolve("benchmarks/rivals/lru_libcachesim.py"),
                table,
                Joiner.on(',').join(SIZES))
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    List<String> ratios = new String(rival.getInputStream().readAllBytes(), UTF_8).lines().toList();
    assertThat(ratios).hasSameSizeAs(SIZES);
    for (int i = 0; i < SIZES.size(); i++) {
      List<Double> missed =
          Splitter.on(' ').splitToStream(ratios.get(i)).map(Double::valueOf).toList();
      long requests = found.get("requests").asLong();
      long bytes = found.get("requested_bytes").asLong();
      long upstream = Math.round(missed.get(1) * (double) bytes);
      assertThat(figures(found.get("sizes").get(i)))
          .containsExactly(
              requests - Math.round(missed.get(0) * (double) requests), bytes - upstream, upstream);
    }
  }

  @Test
  void aSmallCacheOfWholeObjectsCostsMoreThanNoneAndOneOfChunksDoesNot() throws IOException {
    Path table = table("t", trace(2, true));
    assertThat(sepia("cache --size 2kB", table).text())
        .contains("A cache of 2.0 kB fetches more than no cache");
    assertThat(sepia("cache --size 2kB --strategy chunks --chunk-size 10", table).text())
        .doesNotContain("fetches more");
  }

  private static String web(int second, String request, String answer) {
    return "192.0.2.%s - - [31/Jan/2026:12:00:%02d +0000] \"%s HTTP/1.1\" %s\n"
        .formatted(second, second, request, answer);
  }

  private static String squid(int second, String answer, String request, String range) {
    return "17698608%02d.000     12 192.0.2.%s TCP_MISS/%s %s - HIER_DIRECT/198.51.100.1 video/mp4 %s\n"
        .formatted(second, second, answer, request, range);
  }

  /** The first download of /a is aborted, which only the second shows. */
  private static final String WEB =
      web(1, "GET /a", "200 100 \"-\" \"curl\"")
          + web(2, "POST /a", "200 5")
          + web(3, "GET /b", "206 50 \"-\" \"curl\" \"bytes 100-199/400\"")
          + web(4, "GET /a", "304 -")
          + web(11, "GET /a", "200 1000");

  @Test
  void everyKindOfLogGivesTheSameFigures() throws IOException {
    String proxy =
        squid(1, "200 100", "GET /a", "")
            + squid(2, "200 9000", "CONNECT example.org:443", "")
            + squid(3, "206 50", "GET /b", "\"bytes 100-199/400\"")
            + squid(11, "200 1000", "GET /a", "");
    String table =
        String.join(
            "\r\n",
            "\ufeffSize;Object;Time;Bytes;Offset",
            ";/a;2026-01-31T12:00:01Z;100;",
            "400;\"/b\";1769860803.0;50;100",
            ";/a;1769860811;1000;0");
    for (Path log : files(folder, WEB, proxy, table)) {
      assertThat(sepia("cache --json --size 1400,1399", log).json())
          .as("%s", log)
          .isEqualTo(
              tree(
                  """
                  {'requests': 3, 'requested_bytes': 1150, 'objects': 2, 'object_bytes': 1400, 'strategy': 'whole',
                   'sizes': [{'bytes': 1400, 'hits': 1, 'hit_bytes': 1000, 'upstream_bytes': 1400, 'stored_bytes': 1400},
                             {'bytes': 1399, 'hits': 0, 'hit_bytes': 0, 'upstream_bytes': 2400, 'stored_bytes': 1000}],
                   'popularity': [{'from': 1, 'to': 1, 'objects': 1, 'requests': 1, 'requested_bytes': 50, 'chance_of_another': 0.5},
                                  {'from': 2, 'to': 4, 'objects': 1, 'requests': 2, 'requested_bytes': 1100, 'chance_of_another': 0.0}],
                   'timing': [{'from': 2, 'to': 9, 'objects': 1, 'median_seconds_in_use': 10.0,
                               'seconds_between': [10.0, 10.0, 10.0, 10.0, 10.0, 10.0, 10.0, 10.0, 10.0, 10.0, 10.0]}],
                   'heaviest': [{'object': '/a', 'requests': 2, 'requested_bytes': 1100}, {'object': '/b', 'requests': 1, 'requested_bytes': 50}]}
                  """));
    }
  }

  @Test
  void logsAreMergedByTime() throws IOException {
    List<Path> logs =
        files(folder, "time,object,bytes\n1,x,5\n3,y,5\n", "", "time,object,bytes\n2,x,5\n4,y,5\n");
    assertThat(sepia("cache --json --size 5", logs).json().at("/sizes/0/hits").asLong())
        .isEqualTo(2);
  }

  @Test
  void whatWouldMisleadIsWarnedOf() throws IOException {
    List<Path> logs =
        files(
            folder,
            web(1, "GET /a", "206 100") + web(2, "GET /a", "404 9"),
            squid(1, "200 100", "GET http://example.org/watch?", ""),
            "time,object,bytes,size\n9000,x,5,\n1,x,5,\n2,x,-5,\n3,x,5,4\n4,x\n5,x,0,\n");
    assertThat(sepia("cache", logs).err())
        .contains(
            "without a range (1)",
            "no download (1)",
            "strip_query_terms",
            "sort the log",
            "skipped (3)",
            "0 bytes (1)");
  }

  @Test
  void badInputIsRefused() throws IOException {
    List<Path> logs = files(folder, WEB, "1,x,5\n", "time,object,bytes\n");
    sepia("cache", logs.get(1)).isRefused("no access log", "time,object,bytes");
    sepia("cache", logs.get(2)).isRefused("no line is a GET");
    sepia("cache --size 0", logs.get(0)).isRefused("--size");
    sepia("cache --strategy lfu", logs.get(0)).isRefused("whole or chunks");
    sepia("cache --store-on 2", logs.get(0)).isRefused("add --strategy chunks");
    sepia("cache --out", logs.get(0), logs.get(0)).isRefused("ends in .html");
    sepia("run top-k --feature object --count packets", logs.get(0), logs.get(0))
        .isRefused("count requests or bytes");
  }

  @Test
  void aUrlStaysTextInThePage() throws IOException {
    Path page = folder.resolve("cache.html");
    sepia("cache --strategy chunks --out", page, files(folder, WEB.replace("/b", "/<script>")))
        .text();
    assertThat(page)
        .content()
        .contains("/&lt;script&gt;", "whole objects", "<polyline")
        .doesNotContain("<script", "NaN");
  }

  @Test
  void membersFindTheirJointlyMostRequestedObjects() throws IOException {
    String far = "/" + "x".repeat(3000);
    List<Path> logs =
        files(
            folder,
            WEB + web(12, "GET " + far + "1", "200 7"),
            squid(1, "200 30", "GET /b", "")
                + squid(2, "200 8", "GET http://me:secret@example.org/", ""),
            "time,object,bytes\n1,/b,1\n2,17,2\n3," + far + "2,6\n");
    JsonNode top = sepia("run top-k --json --k 2 --feature object", logs).result();
    assertThat(top.findValuesAsText("key")).containsExactly("/b", "/a");
    JsonNode all = sepia("run top-k --json --feature object --count bytes", logs).result();
    assertThat(all.findValuesAsText("weight")).containsExactly("1100", "81", "8", "7", "6", "2");
    assertThat(all.findValuesAsText("key"))
        .contains("http://example.org/", "17")
        .allMatch(key -> key.length() <= 256);
  }
}
