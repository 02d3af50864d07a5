package main

import (
	"sync"
	"time"
)

type Dock struct {
	sync.Mutex
	bays []int
}

func (dock *Dock) load(bay int) int {
	dock.Lock()
	time.Sleep(200 * time.Millisecond)
	return dock.bays[bay]
}

func main() {
	dock, orders := &Dock{}, make(chan int)
	for i := 0; i < 3; i++ {
		go func() { <-orders }()
		go dock.load(i)
	}
	<-orders
}
