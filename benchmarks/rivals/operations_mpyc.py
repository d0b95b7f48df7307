"""What `sepia bench` times, for MPyC, on its NumPy arrays. Arguments: operation, count."""

import operator
import sys
import time

import numpy as np
from mpyc.runtime import mpc


async def main(operation, count):
    await mpc.start()
    secure = mpc.SecFld(2**61 - 1) if operation == 'multiply' else mpc.SecInt(32)
    apply = {'multiply': operator.mul, 'equal': operator.eq, 'less-than': operator.lt}[operation]
    clear = np.random.default_rng(1).integers(0, 2**30, (2, count))
    x, y = (mpc.input(secure.array(values), senders=0) for values in clear)
    await mpc.gather(x, y)
    await mpc.transfer(None)
    start = time.perf_counter()
    z = apply(x, y)
    await mpc.gather(z)
    await mpc.transfer(None)
    seconds = time.perf_counter() - start
    opened = await mpc.output(z)
    assert [int(value) for value in opened] == apply(*clear).tolist()
    await mpc.shutdown()
    print(f'Time1 = {seconds} seconds')


mpc.run(main(sys.argv[1], int(sys.argv[2])))
