"""lru_libcachesim.py TABLE SIZE,...: prints the miss ratios of requests and of bytes, a line for each size.

The table has a header, and begins with the columns time, object and bytes.
"""
import sys

import libcachesim as lcs

for size in sys.argv[2].split(","):
    columns = lcs.ReaderInitParam(has_header=True, has_header_set=True, delimiter=",", obj_id_is_num=False, obj_id_is_num_set=True)
    columns.time_field, columns.obj_id_field, columns.obj_size_field = 1, 2, 3
    reader = lcs.TraceReader(sys.argv[1], lcs.TraceType.CSV_TRACE, columns)
    print(*lcs.LRU(int(size), hashpower=20).process_trace(reader))
