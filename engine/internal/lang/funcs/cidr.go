package funcs

import (
	"errors"
	"math/big"
	"net"
	"regexp"
	"strings"

	"github.com/apparentlymart/go-cidr/cidr"

	"github.com/plangraph/plangraph/engine/internal/lang/value"
)

// leadingZeros finds what the real tools allow in an address and Go does not. They read 010 as ten.
var leadingZeros = regexp.MustCompile(`(^|[.:/])0+([0-9a-fA-F])`)

func parseNetwork(text string) *net.IPNet {
	_, network, err := net.ParseCIDR(text)
	if err != nil {
		_, network, _ = net.ParseCIDR(leadingZeros.ReplaceAllString(text, "$1$2"))
	}
	return network
}

// onNetwork returns a body whose first argument is a network in CIDR notation.
func onNetwork(f func(*call, *net.IPNet) (*value.Value, error)) body {
	return func(c *call) (*value.Value, error) {
		network := parseNetwork(c.str(0))
		if network == nil {
			return nil, argErrorf(0, "%s is not a network in CIDR notation", c.quote(0))
		}
		if err := c.Budget.Spend(product(len(c.args), fuelPerLibraryCall)); err != nil {
			return nil, err
		}
		return guarded(func() (*value.Value, error) { return f(c, network) })
	}
}

func (c *call) bigWhole(i int) (*big.Int, error) {
	if !c.args[i].Float().IsInt() {
		return nil, argErrorf(i, "a whole number is required")
	}
	n, _ := c.args[i].Float().Int(nil)
	return n, nil
}

// longerPrefix returns the network's prefix length, extended by the number of bits in argument i.
func (c *call) longerPrefix(network *net.IPNet, i int) (int, error) {
	extra, err := c.whole(i)
	if err != nil {
		return 0, err
	}
	prefix, bits := network.Mask.Size()
	if extra > int64(bits-prefix) || extra < int64(-bits) {
		return 0, argErrorf(i, "the new prefix does not fit in an address of %d bits", bits)
	}
	return prefix + int(extra), nil
}

func cidrHost(c *call, network *net.IPNet) (*value.Value, error) {
	number, err := c.bigWhole(1)
	if err != nil {
		return nil, err
	}
	host, err := cidr.HostBig(network, number)
	if err != nil {
		return nil, argErrorf(1, "the network has no host with that number")
	}
	return value.String(host.String()), nil
}

func cidrNetmask(_ *call, network *net.IPNet) (*value.Value, error) {
	if network.IP.To4() == nil {
		return nil, argErrorf(0, "only an IPv4 network has a netmask")
	}
	return value.String(net.IP(network.Mask).String()), nil
}

func cidrSubnet(c *call, network *net.IPNet) (*value.Value, error) {
	length, err := c.longerPrefix(network, 1)
	if err != nil {
		return nil, err
	}
	number, err := c.bigWhole(2)
	if err != nil {
		return nil, err
	}
	prefix, _ := network.Mask.Size()
	subnet, err := cidr.SubnetBig(network, length-prefix, number)
	if err != nil {
		return nil, argErrorf(2, "the subnet number does not fit in the new bits")
	}
	return value.String(subnet.String()), nil
}

func cidrSubnets(c *call, network *net.IPNet) (*value.Value, error) {
	const maxNewBits = 32
	prefix, _ := network.Mask.Size()
	var subnets []string
	var last *net.IPNet
	for i := 1; i < len(c.args); i++ {
		length, err := c.longerPrefix(network, i)
		if err != nil {
			return nil, err
		}
		if length <= prefix || length > prefix+maxNewBits {
			return nil, argErrorf(i, "the prefix must grow by 1 to %d bits", maxNewBits)
		}
		if last == nil {
			last, _ = cidr.PreviousSubnet(network, length)
		}
		next, wrapped := cidr.NextSubnet(last, length)
		if wrapped || !network.Contains(next.IP) {
			return nil, argErrorf(i, "the network has no room left for this subnet")
		}
		subnets, last = append(subnets, next.String()), next
	}
	return stringList(subnets), nil
}

func cidrContains(c *call, network *net.IPNet) (*value.Value, error) {
	text := c.str(1)
	switch {
	case strings.Contains(text, "/"):
	case strings.Contains(text, ":"):
		text += "/128"
	default:
		text += "/32"
	}
	inner := parseNetwork(text)
	if inner == nil {
		return nil, argErrorf(1, "%s is neither an address nor a network", c.quote(1))
	}
	if (inner.IP.To4() == nil) != (network.IP.To4() == nil) {
		return nil, errors.New("one argument is IPv4 and the other IPv6")
	}
	first, last := cidr.AddressRange(inner)
	return value.Bool(network.Contains(first) && network.Contains(last)), nil
}
