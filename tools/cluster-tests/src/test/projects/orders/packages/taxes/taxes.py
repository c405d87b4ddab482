def gross(net, percent):
    return net * (100 + percent) // 100
