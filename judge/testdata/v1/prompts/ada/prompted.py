print(sum(map(int, input("Two numbers: ").split())))
