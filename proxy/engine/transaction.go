package engine

import (
	"context"
	"slices"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/internal/sqlerr"
	"portico/rewrite/secure"
)

// Transaction holds the snapshot of a REPEATABLE READ or SERIALIZABLE transaction, taken at its first read.
type Transaction struct {
	level     drivers.Isolation
	warehouse *warehouse
	snapshot  drivers.Snapshot
}

// NewTransaction contacts nothing.
func NewTransaction(level drivers.Isolation) *Transaction { return &Transaction{level: level} }

// Close frees the snapshot. The rows that read it must be closed first.
func (t *Transaction) Close() {
	if t.snapshot != nil {
		t.snapshot.Close()
		t.snapshot = nil
	}
}

// querier is where a statement runs. t may be nil.
func (t *Transaction) querier(ctx context.Context, c *compiled) (drivers.Querier, error) {
	switch reads := c.Plan.Reads; {
	case t == nil || len(reads) == 0 && t.snapshot != nil && t.warehouse != c.warehouse:
		return c.warehouse.driver, nil
	case slices.ContainsFunc(reads, func(read secure.Read) bool { return read.Shape.Unversioned }):
		return nil, sqlerr.Unsupported("isolation level %s over data that the warehouse does not hold itself, such as files,", t.level)
	case t.snapshot == nil:
		snapshot, err := c.warehouse.driver.Begin(ctx, t.level)
		if err != nil {
			return nil, err
		}
		t.warehouse, t.snapshot = c.warehouse, snapshot
	case t.warehouse != c.warehouse && t.warehouse.retired.Load():
		return nil, sqlerr.New(pgerrcode.SerializationFailure, "could not keep the transaction's snapshot, because its connection was replaced")
	case t.warehouse != c.warehouse:
		return nil, sqlerr.Unsupported("isolation level %s across two warehouses", t.level)
	}
	return t.snapshot, nil
}
