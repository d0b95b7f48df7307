// What `sepia bench less-than-bits` times, or with EQUAL `equal-bits`, for HPMPC, whose own benchmark
// starts from arithmetic shares. The timer leaves out the sharing of operands and the check.

#include "core/init.hpp"
#include "protocols/Protocols.h"
#include "programs/benchmarks/bench_helper.hpp"

#define FUNCTION compare_bits
#define RESULTTYPE DATATYPE

// Returns once all three parties are here: 1 and 2 meet in an AND, and an opening takes in 0.
template <typename Share>
void meet() {
  XOR_Share<DATATYPE, Share> bit(SET_ALL_ZERO());
  bit = bit & bit;
  Share::communicate();
  bit.complete_and();
  dummy_reveal<Share>();
}

template <typename Share>
void compare_bits(DATATYPE*) {
  using Bits = XOR_Share<DATATYPE, Share>;
  constexpr int n = NUM_INPUTS;

  // Bit k of the i-th register of values is at k * n + i. The pairs in every third register are equal.
  std::vector<Bits> x(BITLENGTH * n), y(BITLENGTH * n);
  std::vector<DATATYPE> expected(n, EQUAL ? SET_ALL_ONE() : SET_ALL_ZERO());
  std::mt19937_64 random(1);
  for (int at = 0; at < BITLENGTH * n; at++) {
    DATATYPE a, b;
    for (int word = 0; word < DATTYPE / 64; word++) {
      a[word] = random();
      b[word] = at % n % 3 ? random() : a[word];
    }
    DATATYPE& answer = expected[at % n];
    answer = EQUAL ? answer & ~(a ^ b) : (~a & b) | (answer & ~(a ^ b));
    x[at].template prepare_receive_from<P_0>(a);
    y[at].template prepare_receive_from<P_0>(b);
  }
  Share::communicate();
  for (int at = 0; at < BITLENGTH * n; at++) {
    x[at].template complete_receive_from<P_0>();
    y[at].template complete_receive_from<P_0>();
  }

  // One AND for each bit, from the lowest up: the fewest gates, which is what counts on loopback.
  meet<Share>();
  auto start = std::chrono::steady_clock::now();
  std::vector<Bits> z(n, Bits(SET_ALL_ZERO())), product(EQUAL ? 0 : n);
  for (int i = 0; EQUAL && i < n; i++) z[i] = ~(x[i] ^ y[i]);
  for (int k = EQUAL; k < BITLENGTH; k++) {
    const Bits *a = &x[k * n], *b = &y[k * n];
    for (int i = 0; i < n; i++) {
      if (EQUAL) z[i] = z[i] & ~(a[i] ^ b[i]);
      else product[i] = (a[i] ^ b[i]) & (b[i] ^ z[i]);
    }
    Share::communicate();
    for (int i = 0; i < n; i++) {
      (EQUAL ? z : product)[i].complete_and();
      if (!EQUAL) z[i] = z[i] ^ product[i];
    }
  }
  meet<Share>();
  std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;

  for (Bits& bits : z) bits.prepare_reveal_to_all();
  Share::communicate();
  bool right = true;
  for (int i = 0; i < n; i++) {
    DATATYPE opened = z[i].complete_reveal_to_all();
    right &= !std::memcmp(&opened, &expected[i], sizeof opened);
  }
  // A first call, on no data, only counts the messages.
  if (current_phase == PHASE_LIVE) {
    if (right) printf("Time1 = %f seconds\n", time.count());
    else puts("A wrong answer.");
  }
}
