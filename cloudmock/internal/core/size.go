package core

import "reflect"

// Size estimates the bytes that an SDK input refers to.
func Size(input any) int { return referenced(reflect.ValueOf(input)) }

func referenced(v reflect.Value) (size int) {
	switch v.Kind() {
	case reflect.String:
		return v.Len()
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			return int(v.Elem().Type().Size()) + referenced(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			size += referenced(v.Field(i))
		}
	case reflect.Slice:
		size = v.Cap() * int(v.Type().Elem().Size())
		for i := range v.Len() {
			size += referenced(v.Index(i))
		}
	case reflect.Map:
		for key, value := range v.Seq2() {
			size += int(key.Type().Size()+value.Type().Size()) + referenced(key) + referenced(value)
		}
	}
	return size
}
